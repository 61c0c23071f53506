class_name XRToolsGrabPointHand
extends XRToolsGrabPoint

enum Hand { LEFT, RIGHT }
enum Mode { GENERAL, PRIMARY, SECONDARY }

@export var handle: String
@export var hand: Hand
@export var mode: Mode
@export var hand_pose: XRToolsHandPoseSettings
@export var drive_position := 1.0
@export var drive_angle := 1.0
@export var drive_aim := 0.0


func _ready() -> void:
	pass


## The hand goes to the global one, and the local one of a carried prop goes to the pickup.
func get_palm_transform(global: bool = false) -> Transform3D:
	var palm := Vector3(0.02 if hand == 1 else -0.02, -0.05, 0.1)
	return (global_transform if global else transform).translated_local(palm)


func _is_correct_hand(grabber: Node3D) -> bool:
	var controller := (grabber as XRToolsFunctionPickup).get_controller()
	return controller.tracker == ["left_hand", "right_hand"][hand]
