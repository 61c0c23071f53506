extends SceneTree
## Runs the exported demo in OpenXR, and keeps what the right hand does in state.json.

var demo: Node


func _initialize() -> void:
	demo = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	process_frame.connect(report)


func report() -> void:
	var hand: GripwrightHand = demo.get_node("RightHand")
	var bottle: RigidBody3D = demo.get_node("Props/bottle")
	var bones := hand.skeleton
	if bones == null or not root.use_xr:
		return
	var state := {
		"held": hand.held().body.name if hand.held() else "",
		"chosen": hand.choice() != null,
		"bottle": numbers(bottle.global_position),
	}
	for bone: String in ["wrist", "middle_proximal", "middle_tip", "thumb_tip"]:
		var place := bones.get_bone_global_pose(bones.find_bone(bone))
		state[bone] = numbers(bones.to_global(place.origin))
	var tracker := XRServer.get_tracker("/user/hand_tracker/right") as XRHandTracker
	if tracker != null and tracker.has_tracking_data:
		var tip := XRHandTracker.HAND_JOINT_MIDDLE_FINGER_TIP
		state.tracked_tip = numbers(tracker.get_hand_joint_transform(tip).origin)
	FileAccess.open("res://state.new", FileAccess.WRITE).store_string(JSON.stringify(state))
	DirAccess.rename_absolute("res://state.new", "res://state.json")


func numbers(point: Vector3) -> Array:
	return [point.x, point.y, point.z]
