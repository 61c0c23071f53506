class_name Grab
extends RefCounted

var by: Node3D
var point: XRToolsGrabPointHand
## The pickup against the prop.
var transform: Transform3D


func hand() -> XRToolsHand:
	return by.get_parent().get_child(0)


func take(new_point: XRToolsGrabPointHand) -> void:
	if new_point != point:
		point = new_point
		transform = point.get_palm_transform()
		hand()._target = point
