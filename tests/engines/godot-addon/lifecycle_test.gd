extends SceneTree
## Spawns, frees, hides and teleports things as a game does. The right hand follows a made-up tracker.

var failures := 0
var tracker := XRControllerTracker.new()
var origin := XROrigin3D.new()
var world: GripwrightWorld
var hand: GripwrightHand


func check(holds: bool, what: String) -> void:
	print(("ok   " if holds else "FAIL ") + what)
	failures += int(not holds)


func frames(count: int) -> void:
	for frame: int in count:
		await process_frame


func spawn(prop_name: String) -> GripwrightProp:
	var body: RigidBody3D = load("res://props/%s.tscn" % prop_name).instantiate()
	body.position = origin.position + Vector3.UP
	body.gravity_scale = 0.0
	root.add_child(body)
	return body.get_node("GripwrightProp")


func add_world() -> void:
	world = GripwrightWorld.new()
	world.pack = load("res://pack.tres")
	root.add_child(world)


func _initialize() -> void:
	await process_frame
	root.add_child(origin)
	origin.current = true
	tracker.name = &"right_hand"
	XRServer.add_tracker(tracker)
	var place := Transform3D(Basis(), Vector3.UP)
	tracker.set_pose(&"grip", place, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
	tracker.set_input(&"grip", 0.0)
	add_world()
	hand = load("res://hands/right.tscn").instantiate()
	root.add_child(hand)
	await frames(5)

	var pistol := spawn("pistol")
	check(hand.grab(pistol, "main"), "a prop goes to the hand in the frame that it is spawned")
	await frames(60)
	var in_hand := origin.to_local(pistol.body.global_position)
	origin.position.x += 3.0
	origin.rotate_y(1.0)
	await frames(20)
	var apart := origin.to_local(pistol.body.global_position).distance_to(in_hand)
	check(hand.held() == pistol and apart < 0.005, "it teleports with the player: %.4f" % apart)
	pistol.body.queue_free()
	await frames(3)
	check(hand.held() == null, "a freed prop is let go")

	var bottle := spawn("bottle")
	await frames(3)
	check(hand.choice() == bottle, "a near prop is chosen")
	bottle.body.hide()
	await frames(3)
	check(hand.choice() == null, "a hidden one is not")
	bottle.body.show()
	bottle.prop_name = "mug"
	hand.player = 3
	await frames(3)
	check(hand.choice() == bottle and bottle.prop_id == 0, "a new name and player are taken")

	world.free()
	await frames(3)
	add_world()
	await frames(3)
	check(hand.choice() == bottle, "a new world takes over")
	print("passed" if failures == 0 else "failed")
	quit()
