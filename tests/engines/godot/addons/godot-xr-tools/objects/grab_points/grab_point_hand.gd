class_name XRToolsGrabPointHand
extends Marker3D

@export var handle: String
@export_enum("Left", "Right") var hand: int
@export_enum("General", "Primary", "Secondary") var mode: int
@export var hand_pose: XRToolsHandPoseSettings
@export var drive_position := 1.0
@export var drive_angle := 1.0
@export var drive_aim := 0.0


## The hand goes to the global one, and the local one of a carried prop goes to the pickup.
func get_palm_transform(global: bool = false) -> Transform3D:
	var palm := Vector3(0.02 if hand == 1 else -0.02, -0.05, 0.1)
	return (global_transform if global else transform).translated_local(palm)
