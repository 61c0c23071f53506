class_name XRToolsPickable
extends RigidBody3D
## The second hand does not steer here.

signal grabbed(what: XRToolsPickable, by: Node3D)
signal released(what: XRToolsPickable, by: Node3D)

@export_enum("None", "Snap", "Lerp") var ranged_grab_method := 1
@export_enum("Ignore", "Swap", "Second") var second_hand_grab: int

var _grab_driver := Driver.new()


func _physics_process(_delta: float) -> void:
	if is_picked_up():
		var grab: Grab = _grab_driver.primary
		global_transform = grab.by.global_transform * grab.transform.affine_inverse()


func is_picked_up() -> bool:
	return _grab_driver.primary != null


func get_active_grab_point() -> XRToolsGrabPoint:
	return _grab_driver.primary.point if is_picked_up() else null


func get_picked_up_by() -> Node3D:
	return _grab_driver.primary.by if is_picked_up() else null


func pick_up(by: Node3D) -> void:
	var grab := Grab.new()
	grab.by = by
	grab.take(_fittest(by, get_active_grab_point()))
	if is_picked_up() and grab.point.mode != XRToolsGrabPointHand.Mode.PRIMARY:
		_grab_driver.secondary = grab
	else:
		_grab_driver.secondary = _grab_driver.primary
		_grab_driver.primary = grab
	grabbed.emit(self, by)


func let_go(by: Node3D) -> void:
	var leads: bool = _grab_driver.primary.by == by
	var hand := (_grab_driver.primary if leads else _grab_driver.secondary).hand()
	hand._target = hand.get_parent()
	var left := _grab_driver.secondary if leads else _grab_driver.primary
	_grab_driver.primary = left
	_grab_driver.secondary = null
	released.emit(self, by)
	if left and left.point.mode == XRToolsGrabPointHand.Mode.SECONDARY:
		left.take(_fittest(left.by, null))


func _fittest(by: Node3D, current: XRToolsGrabPoint) -> XRToolsGrabPoint:
	var best: XRToolsGrabPoint
	var most := 0.0
	for child: Node in get_children():
		var fitness: float = child.call("can_grab", by, current) if child is Marker3D else 0.0
		if fitness > most:
			best = child
			most = fitness
	return best


class Driver:
	var primary: Grab
	var secondary: Grab
