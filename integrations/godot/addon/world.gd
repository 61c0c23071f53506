class_name GripwrightWorld
extends Node
## Plays a pack on every [GripwrightHand] and [GripwrightProp] in the tree. A scene needs one.

signal grabbed(hand: GripwrightHand, prop: GripwrightProp, grip: String)
signal released(hand: GripwrightHand, prop: GripwrightProp)
signal pack_reloaded

## The kinds of event, as in the C header.
enum Event { GRAB, RELEASE, THROW, DETENT }

const GROUP := &"gripwright_worlds"
## Props with no key of their own get one from here on.
const FIRST_KEY := 1 << 30
const WATCH_SECONDS := 0.5
## A frame is a teleport if the origin moves this many metres more than a walk would, and a snap
## turn if it turns this many radians.
const JUMP := 0.2
## In metres a second.
const MAX_WALK := 5.0

@export var pack: GripwrightPack
## While the game runs from the editor, takes each new export. Hands keep their props.
@export var reloads := true

## The whole runtime, for what the nodes do not offer.
var runtime := GripwrightRuntime.new()

var _hands: Dictionary[int, GripwrightHand] = {}
var _props: Dictionary[int, GripwrightProp] = {}
## These may have been freed, which a typed dictionary does not allow.
var _leaving_hands := {}
var _leaving_props := {}
var _next_key := FIRST_KEY
var _has_pack := false
## The text of the last pack that was tried, or null.
var _tried: Variant
var _origin := Transform3D.IDENTITY
var _file_digest := ""
var _since_watched := 0.0


func _init() -> void:
	add_to_group(GROUP)
	# After animations, and after the scripts that move the player.
	process_priority = 1000


func _exit_tree() -> void:
	_call_all(&"leave")


func _process(seconds: float) -> void:
	_since_watched += seconds
	if reloads and _since_watched > WATCH_SECONDS and OS.has_feature("editor"):
		_since_watched = 0.0
		_watch_file()
	step(seconds)


## Moves on by one frame. Turn processing off to call it yourself.
func step(seconds: float) -> void:
	if not join_nodes():
		return
	var motion := XRServer.world_origin * _origin.affine_inverse()
	var metres := XRServer.world_origin.origin.distance_to(_origin.origin)
	var radians := motion.basis.get_rotation_quaternion().angle_to(Quaternion.IDENTITY)
	_origin = XRServer.world_origin
	if metres > JUMP + MAX_WALK * seconds or radians > JUMP:
		_carry(motion)
	for prop: GripwrightProp in _props.values():
		if prop.is_available() or (prop.enabled and prop.is_held()):
			runtime.place_prop(prop.key, prop.body.global_transform)
		else:
			prop.leave()
	for hand: GripwrightHand in _hands.values():
		hand.sense()
	var events := runtime.update(seconds)
	for drawn: Node in _props.values() + _hands.values():
		drawn.draw()
	var hands := _leaving_hands.merged(_hands, true)
	var props := _leaving_props.merged(_props, true)
	_leaving_hands.clear()
	_leaving_props.clear()
	for event: Dictionary in events:
		_report(event, hands.get(event.hand), props.get(event.prop))


## Takes in the hands and props that are new, as each step does. Says whether there is a pack.
func join_nodes() -> bool:
	if not _take_pack():
		return false
	for prop: GripwrightProp in get_tree().get_nodes_in_group(GripwrightProp.GROUP):
		if prop.world == null and prop.is_available():
			_next_key += 1
			prop.join(self, prop.network_key if prop.network_key > 0 else _next_key)
			if prop.key > 0:
				_props[prop.key] = prop
	for hand: GripwrightHand in get_tree().get_nodes_in_group(GripwrightHand.GROUP):
		if hand.world == null and hand.join(self, not _hands.has(hand.number)):
			_hands[hand.number] = hand
	return true


## Lets a node that was added in this frame be used at once.
static func join_early(node: Node) -> void:
	if node.is_inside_tree():
		node.get_tree().call_group(GROUP, &"join_nodes")


func prop_with_key(key: int) -> GripwrightProp:
	return _props.get(key)


func forget_prop(prop: GripwrightProp) -> void:
	_props.erase(prop.key)
	_leaving_props[prop.key] = prop
	runtime.remove_prop(prop.key)


func forget_hand(hand: GripwrightHand) -> void:
	_hands.erase(hand.number)
	_leaving_hands[hand.number] = hand
	runtime.remove_hand(hand.number)


func _take_pack() -> bool:
	var text := "" if pack == null else pack.base64
	if text == _tried:
		return _has_pack
	_tried = text
	if text.is_empty():
		push_error("Gripwright: set the Pack of %s to the export's pack.tres" % get_path())
	elif runtime.load_pack(Marshalls.base64_to_raw(text)):
		_call_all(&"retry")
		if _has_pack:
			pack_reloaded.emit()
		_has_pack = true
	return _has_pack


func _call_all(method: StringName) -> void:
	for group: StringName in [GripwrightProp.GROUP, GripwrightHand.GROUP]:
		for node: Node in get_tree().get_nodes_in_group(group):
			if node.world == self:
				node.call(method)


## Moves the bodies in the player's hands along with the player.
func _carry(motion: Transform3D) -> void:
	for prop: GripwrightProp in _props.values():
		var hand: GripwrightHand = _hands.get(runtime.prop_state(prop.key).holder)
		if hand != null and hand.source == GripwrightHand.Source.OPENXR:
			prop.carry(motion)


func _watch_file() -> void:
	if pack == null or not FileAccess.file_exists(pack.resource_path):
		return
	var digest := FileAccess.get_md5(pack.resource_path)
	if digest != _file_digest:
		_file_digest = digest
		var newer := ResourceLoader.load(pack.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
		if newer is GripwrightPack:
			pack.base64 = newer.base64


## The hand or the prop may have been freed by now.
func _report(event: Dictionary, any_hand: Variant, any_prop: Variant) -> void:
	var hand: GripwrightHand = any_hand if is_instance_valid(any_hand) else null
	var prop: GripwrightProp = any_prop if is_instance_valid(any_prop) else null
	if event.kind == Event.DETENT:
		if prop != null:
			prop.detent_reached.emit(prop.part_names[event.id], event.detent)
	elif event.kind == Event.GRAB:
		var grip := runtime.grip_name(event.id)
		if prop != null:
			prop.on_grab(hand, grip)
		if hand != null:
			hand.grabbed.emit(prop, grip)
		grabbed.emit(hand, prop, grip)
	else:
		var is_thrown: bool = event.kind == Event.THROW
		if prop != null:
			prop.on_release(hand, event.velocity if is_thrown else PackedVector3Array())
		if hand != null:
			hand.released.emit(prop)
		released.emit(hand, prop)
