class_name XRToolsFunctionPickup
extends Node3D

var picked_up_object: XRToolsPickable


## It takes a grip pose to be pitched by 60 degrees, and any pose but that and the aim to be a palm.
func _ready() -> void:
	var controller := get_controller()
	if controller.pose == "grip":
		rotation_degrees.x = -60.0
	elif controller.pose == "aim":
		position = Vector3(-0.02 if controller.tracker == "left_hand" else 0.02, -0.05, 0.1)


func get_controller() -> XRController3D:
	return get_parent()


func drop_object() -> void:
	picked_up_object.let_go(self)
	picked_up_object = null


func _pick_up_object(prop: XRToolsPickable) -> void:
	picked_up_object = prop
	prop.pick_up(self)
