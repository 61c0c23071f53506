@tool
extends "res://addons/godot-xr-tools/objects/grab_points/grab_point_hand.gd"
## A grab point whose prop points where the controller does.
##
## XR Tools places the prop by the local palm transform, and the hand by the global one. So the prop
## follows the controller's aim, and the hand stays on the prop.

## Where XR Tools has a right palm against its grab point.
const PALM_OFFSET := Vector3(0.02, -0.05, 0.1)

## The pickup's place against this point while the prop is carried. Its -Z is the prop's aim.
@export var point_from_pickup := Transform3D.IDENTITY


func get_palm_transform(global: bool = false) -> Transform3D:
	if not global:
		return transform * point_from_pickup
	var outwards := Vector3(-1.0 if hand == 0 else 1.0, 1.0, 1.0)
	return global_transform.translated_local(PALM_OFFSET * outwards)
