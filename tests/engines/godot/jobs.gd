extends RefCounted
## The kinds of job that play.gd runs.

const PICKUP := "res://addons/godot-xr-tools/functions/function_pickup.tscn"


## An exported hand scene on a grab point of a prop's scene.
func grab(job: Dictionary, stage: Node3D) -> Dictionary:
	var hand: XRToolsHand = spawn(job.hand, stage)
	var prop: XRToolsPickable = spawn(job.prop, stage)
	var points: Array[XRToolsGrabPointHand] = []
	for child in prop.get_children():
		var point := child as XRToolsGrabPointHand
		if point and point.get_meta("gripwright_id") == job.id and point.hand == job.side:
			points.append(point)
	# Only the stand-in has these two, and the script must also load beside XR Tools itself.
	hand.call("snap_to", points[0])
	hand.call("take", points[0].hand_pose, 1.0, job.trigger)
	return {
		"frames": frames(hand, Transform3D()),
		"name": points[0].hand_pose.open_pose.resource_name,
		"row": points.map(func(point: Node3D) -> Array: return matrix(point.transform)),
		"mode": points[0].mode,
		"second_hand": prop.second_hand_grab,
	}


## Two controllers, set up as the manual says. Each step moves one, and may take or drop the prop.
func pickups(job: Dictionary, stage: Node3D) -> Dictionary:
	var origin := XROrigin3D.new()
	stage.add_child(origin)
	var prop: XRToolsPickable = spawn(job.prop, stage)
	var trackers: Array[XRControllerTracker] = []
	var hands: Array[Node3D] = []
	var functions: Array[XRToolsFunctionPickup] = []
	for side: String in ["left", "right"]:
		var tracker := XRControllerTracker.new()
		tracker.name = side + "_hand"
		tracker.hand = (trackers.size() + 1) as XRPositionalTracker.TrackerHand
		tracker.profile = "/interaction_profiles/oculus/touch_controller"
		XRServer.add_tracker(tracker)
		trackers.append(tracker)
		var controller := XRController3D.new()
		controller.tracker = tracker.name
		controller.pose = job.pose
		origin.add_child(controller)
		hands.append(spawn("res://grips/hands/%s.tscn" % side, controller))
		functions.append(spawn(PICKUP, controller) as XRToolsFunctionPickup)
	var steps := []
	for step: Dictionary in job.steps:
		var side := int(step.side)
		for pose: String in ["grip", "aim", "default"]:
			var place := transform_of(step.grip if pose == "grip" else step.aim)
			trackers[side].set_pose(
				pose, place, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH
			)
		if step.act == "take":
			functions[side]._pick_up_object(prop)
		elif step.act == "drop":
			functions[side].drop_object()
		for _frame: int in 2:
			stage.propagate_call("_physics_process", [0.01])
		var point := prop.get_active_grab_point()
		var model: Node3D = hands[side].get_node("Offset/Model")
		var played := {
			"prop": matrix(prop.global_transform),
			"model": matrix(model.global_transform),
			"point": point.name if point else "",
			"holds": [functions[0].picked_up_object != null, functions[1].picked_up_object != null],
		}
		steps.append(played)
	for tracker in trackers:
		XRServer.remove_tracker(tracker)
	return {"steps": steps}


## An Animation resource on the user's own file, as Godot imported it.
func own_model(job: Dictionary, stage: Node3D) -> Dictionary:
	var model := spawn(job.model, stage)
	var player := AnimationPlayer.new()
	var library := AnimationLibrary.new()
	library.add_animation("clip", load(job.clip))
	player.add_animation_library("", library)
	model.add_child(player)
	player.play("clip")
	player.advance(0.01)
	return {"frames": frames(model, Transform3D().scaled(Vector3.ONE * job.scale))}


## An animation of the glTF export, seen from its attach node.
func gltf(job: Dictionary, stage: Node3D) -> Dictionary:
	var model := spawn(job.model, stage)
	var player: AnimationPlayer = model.get_node("AnimationPlayer")
	player.play(job.animation)
	player.advance(0.01)
	var attach: Node3D = model.find_child(job.animation + " attach")
	return {"frames": frames(model, attach.global_transform.affine_inverse())}


## A scene that must load, such as one of the user's that refers to the export.
func scene(job: Dictionary, stage: Node3D) -> Dictionary:
	var spawned := spawn(job.scene, stage)
	var nodes := spawned.find_children("*", "", true, false)
	return {"nodes": nodes.map(func(node: Node) -> String: return spawned.get_path_to(node))}


func spawn(path: String, stage: Node3D) -> Node3D:
	var node: Node3D = (load(path) as PackedScene).instantiate()
	stage.add_child(node)
	# XR Tools finds only nodes that have an owner.
	node.owner = stage
	return node


## A bone attachment follows its bone only when the frame ends.
func frames(model: Node3D, space_from_world: Transform3D) -> Array:
	var found := []
	for node: Node3D in model.find_children("*", "Node3D", true, false):
		var attachment := node as BoneAttachment3D
		if attachment:
			attachment.on_skeleton_update()
		var space_from_node := space_from_world * node.global_transform
		found.append(matrix(space_from_node))
		var skeleton := node as Skeleton3D
		for bone in skeleton.get_bone_count() if skeleton else 0:
			found.append(matrix(space_from_node * skeleton.get_bone_global_pose(bone)))
	return found


func matrix(frame: Transform3D) -> Array:
	var columns := [frame.basis.x, frame.basis.y, frame.basis.z, frame.origin]
	return columns.map(func(column: Vector3) -> Array: return [column.x, column.y, column.z])


func transform_of(columns: Array) -> Transform3D:
	var axes := columns.map(func(at: Array) -> Vector3: return Vector3(at[0], at[1], at[2]))
	return Transform3D(axes[0], axes[1], axes[2], axes[3])
