class_name XRToolsHand
extends Node3D

@export var hand_blend_tree: AnimationNodeBlendTree
@export var default_pose: XRToolsHandPoseSettings

var _transform := Transform3D.IDENTITY

@onready var _controller := get_parent() as XRController3D
@onready var _target: Node3D = get_parent()


func _physics_process(_delta: float) -> void:
	if _target is XRToolsGrabPointHand:
		snap_to(_target)
	else:
		global_transform = _target.global_transform


## Blends from the open pose to the closed one, as the controls would.
func take(settings: XRToolsHandPoseSettings, grip: float, trigger: float) -> void:
	var player: AnimationPlayer = $AnimationPlayer
	var tree: AnimationTree = $AnimationTree
	var blend: AnimationNodeBlendTree = hand_blend_tree.duplicate(true)
	for node: String in ["OpenHand", "ClosedHand1", "ClosedHand2"]:
		var clip := settings.open_pose if node == "OpenHand" else settings.closed_pose
		(blend.get_node(node) as AnimationNodeAnimation).animation = player.find_animation(clip)
	tree.tree_root = blend
	tree.set("parameters/Grip/blend_amount", grip)
	tree.set("parameters/Trigger/blend_amount", trigger)
	tree.advance(0.01)


## The root goes to the point's palm, and the first child lies at a fixed place below the root.
func snap_to(point: XRToolsGrabPointHand) -> void:
	var outwards := 1.0 if point.hand == 1 else -1.0
	global_transform = point.get_palm_transform(true)
	(get_child(0) as Node3D).transform = Transform3D(Basis(), Vector3(0.01 * outwards, 0.0, 0.05))
