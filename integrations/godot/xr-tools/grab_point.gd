@tool
extends "res://addons/godot-xr-tools/objects/grab_points/grab_point_hand.gd"
## A grab point that is chosen, seated, aimed and handed over as Gripwright's runtime does it.
##
## XR Tools places the prop by the local palm transform, and the hand by the global one. So the prop
## follows the controller's grip and aim poses, and the hand stays on the prop.

const Controller := preload("controller.gd")

## Where XR Tools has a right palm against its grab point.
const PALM_OFFSET := Vector3(0.02, -0.05, 0.1)
## In metres: what a half turn and a step of priority count as, and the least room for two hands.
const HALF_TURN := 0.06
const PRIORITY_STEP := 0.05
const HAND_SPACING := 0.06

## The pickup of each side that last asked for a point.
static var _pickups: Array = [null, null]

## The controller's grip pose against this point, before any aim turns it.
@export var point_from_grip := Transform3D.IDENTITY
## The middle of the grasp, against this point.
@export var centre := Vector3.ZERO
@export var has_aim := false
## Its -Z and +Y follow those of the controller's aim pose.
@export var point_from_aim := Basis.IDENTITY
@export var priority := 0
## How near the grasp must be for the priority to count, in metres.
@export var reach := 0.12

var _prop: XRToolsPickable
## The point of the hand that held the prop when this one was last weighed.
var _other: XRToolsGrabPoint


func _ready() -> void:
	super()
	_prop = get_parent() as XRToolsPickable
	if _prop and not Engine.is_editor_hint():
		_prop.grabbed.connect(_on_grabbed)
		_prop.released.connect(_on_released)


func can_grab(grabber: Node3D, current: XRToolsGrabPoint) -> float:
	if not enabled or not _is_correct_hand(grabber):
		return 0.0
	_pickups[hand] = grabber
	_other = current
	if current == null and mode == Mode.SECONDARY:
		# XR Tools asks again when this hand is left alone. One that only cupped the other moves.
		return INF if _prop and drive_aim > 0.0 and _leads(grabber) else 0.0
	if current and not current is XRToolsGrabPointHand:
		return 0.0
	if mode != Mode.SECONDARY:
		# XR Tools gives the lead to a primary point.
		mode = Mode.PRIMARY if _supports(current) else Mode.GENERAL
	elif (current as XRToolsGrabPointHand).handle == handle:
		return 0.0
	var grip_from_centre := point_from_grip.affine_inverse() * centre
	var world_from_grip := grabber.global_transform * _pickup_from_grip(grabber)
	var distance := to_global(centre).distance_to(world_from_grip * grip_from_centre)
	var wanted := (global_basis * _seat(grabber).basis).get_rotation_quaternion()
	var angle := wanted.angle_to(world_from_grip.basis.get_rotation_quaternion())
	var cost := distance + HALF_TURN * angle / PI
	return 100.0 + PRIORITY_STEP * priority - cost if distance <= reach else 1.0 / (1.0 + cost)


func get_palm_transform(global: bool = false) -> Transform3D:
	if global or not is_instance_valid(_pickups[hand]):
		return (global_transform if global else transform).translated_local(_palm_offset())
	var pickup: XRToolsFunctionPickup = _pickups[hand]
	return transform * _seat(pickup) * _pickup_from_grip(pickup).affine_inverse()


## The grip pose against this point, turned about the grasp onto the controller's aim.
func _seat(pickup: XRToolsFunctionPickup) -> Transform3D:
	var controller: XRController3D = pickup.get_controller()
	var node_from_grip: Variant = Controller.node_from_pose(controller, &"grip")
	var node_from_aim: Variant = Controller.node_from_pose(controller, &"aim")
	if not has_aim or node_from_grip == null or node_from_aim == null:
		return point_from_grip
	if Controller.is_tracked_hand(controller):
		return point_from_grip
	var aim_from_grip: Transform3D = (node_from_aim as Transform3D).affine_inverse() * node_from_grip
	var turn := point_from_aim * aim_from_grip.basis * point_from_grip.basis.inverse()
	return Transform3D(turn, centre - turn * centre) * point_from_grip


## With no grip pose, the pickup is taken to be where XR Tools has the palm.
func _pickup_from_grip(pickup: XRToolsFunctionPickup) -> Transform3D:
	var node_from_grip: Variant = Controller.node_from_pose(pickup.get_controller(), &"grip")
	if node_from_grip != null:
		return pickup.transform.affine_inverse() * node_from_grip
	return point_from_grip.translated(-_palm_offset())


func _palm_offset() -> Vector3:
	return PALM_OFFSET * Vector3(-1.0 if hand == Hand.LEFT else 1.0, 1.0, 1.0)


func _leads(pickup: Node3D) -> bool:
	return _prop.get_active_grab_point() == self and _prop.get_picked_up_by() == pickup


func _supports(point: XRToolsGrabPoint) -> bool:
	var of_hand := point as XRToolsGrabPointHand
	return of_hand != null and of_hand.mode == Mode.SECONDARY


## A second hand that would overlap the first takes the prop over.
func _on_grabbed(_what: XRToolsPickable, by: Node3D) -> void:
	var second: Grab = _prop._grab_driver.secondary if _prop.is_picked_up() else null
	if second == null or second.by != by or second.point != self or _supports(self):
		return
	if not is_instance_valid(_other) or _supports(_other) or not "centre" in _other:
		return
	if to_global(centre).distance_to(_other.to_global(_other.get("centre"))) < HAND_SPACING:
		(_prop.get_picked_up_by() as XRToolsFunctionPickup).drop_object()


## A prop that is left to a supporting hand keeps its direction.
func _on_released(_what: XRToolsPickable, _by: Node3D) -> void:
	if _supports(self) and _prop.get_active_grab_point() == self:
		var grab: Grab = _prop._grab_driver.primary
		grab.transform = _prop.global_transform.affine_inverse() * grab.by.global_transform
