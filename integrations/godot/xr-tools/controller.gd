extends RefCounted
## A controller's poses, whichever of them its node follows.


## The pose of this name against the node, or null while it is not tracked.
static func node_from_pose(controller: XRController3D, pose_name: StringName) -> Variant:
	var tracker := XRServer.get_tracker(controller.tracker) as XRPositionalTracker
	if tracker == null or not tracker.has_pose(pose_name) or controller.get_pose() == null:
		return null
	var pose := tracker.get_pose(pose_name)
	if not pose.has_tracking_data:
		return null
	var followed := controller.get_pose().get_adjusted_transform()
	return followed.affine_inverse() * pose.get_adjusted_transform()


static func is_tracked_hand(controller: XRController3D) -> bool:
	var tracker := XRServer.get_tracker(controller.tracker) as XRPositionalTracker
	return tracker != null and tracker.profile.contains("hand_interaction")
