extends Node3D
## Every prop on a table. In a headset, pick them up. Without one, the mouse is the right hand: the
## wheel reaches, the left button squeezes and the right one pulls the trigger.

const DESK_CAMERA := Vector3(0.0, 1.5, 0.45)
## How a controller is held, against its ray.
const GRIP_PITCH := PI / 4.0

var _reach := 0.9
var _homes: Dictionary[RigidBody3D, Transform3D] = {}

@onready var _camera: Camera3D = $XROrigin3D/XRCamera3D
@onready var _hand: GripwrightHand = $RightHand


func _ready() -> void:
	for body: RigidBody3D in $Props.find_children("*", "RigidBody3D", false):
		_homes[body] = body.global_transform
	var openxr := XRServer.find_interface("OpenXR")
	if openxr != null and openxr.is_initialized():
		get_viewport().use_xr = true
		return
	_hand.source = GripwrightHand.Source.GAME
	_camera = Camera3D.new()
	add_child(_camera)
	_camera.look_at_from_position(DESK_CAMERA, Vector3(0.0, 0.95, -0.5))
	_camera.make_current()


func _process(_seconds: float) -> void:
	for body: RigidBody3D in _homes:
		if body.global_position.y < 0.0 and not body.get_node("GripwrightProp").is_held():
			body.global_transform = _homes[body]
			body.linear_velocity = Vector3.ZERO
			body.angular_velocity = Vector3.ZERO
	if _hand.source == GripwrightHand.Source.GAME:
		var ray := _camera.project_ray_normal(get_viewport().get_mouse_position())
		var aim := Transform3D(Basis.looking_at(ray), _camera.global_position + ray * _reach)
		var squeeze := float(Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT))
		var trigger := float(Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT))
		_hand.set_controller(aim.rotated_local(Vector3.RIGHT, GRIP_PITCH), aim, squeeze, trigger)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		var forwards := int(event.button_index == MOUSE_BUTTON_WHEEL_UP)
		var backwards := int(event.button_index == MOUSE_BUTTON_WHEEL_DOWN)
		_reach = clampf(_reach + 0.03 * (forwards - backwards), 0.2, 3.0)
