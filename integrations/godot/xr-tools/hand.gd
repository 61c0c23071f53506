@tool
extends "res://addons/godot-xr-tools/hands/hand.gd"
## A hand that sits on the controller's grip pose as the library is calibrated.

const Controller := preload("controller.gd")

## Where the first child belongs against the grip pose.
@export var grip_from_offset := Transform3D.IDENTITY


func _physics_process(delta: float) -> void:
	super(delta)
	if Engine.is_editor_hint() or _controller == null or _target != get_parent():
		return
	var node_from_grip: Variant = Controller.node_from_pose(_controller, &"grip")
	if node_from_grip == null:
		return
	var offset := get_child(0) as Node3D
	var world_from_grip: Transform3D = _target.global_transform * node_from_grip
	global_transform = (
		world_from_grip * _transform * grip_from_offset * offset.transform.affine_inverse()
	)
