// The runtime's C API, through WebAssembly. gripwright.h says what each call and field means.

/** @typedef {ArrayLike<number>} Numbers */
/** @typedef {Numbers} Pose A position and a quaternion: seven numbers. */
/** @typedef {{linear: number[], angular: number[]}} Velocity Of a prop's origin. */
/** @typedef {{name: string, parent: number, matrix: Numbers}} ModelNode `parent` is another node's index, or -1. */
/** @typedef {{joints: number[], inverseBindMatrices: Numbers[]}} ModelSkin */
/**
 * @typedef {object} Input Poses are OpenXR's, in the world. Leave out what is not tracked.
 * @property {Pose} [grip]
 * @property {Pose} [aim]
 * @property {number} [squeeze] Without it the controls are inactive.
 * @property {number} [trigger]
 * @property {boolean} [thumbTouch]
 * @property {boolean} [triggerTouch]
 * @property {boolean} [primary]
 * @property {boolean} [secondary]
 * @property {Pose[]} [joints] A tracked hand's 26, of which the first, the palm, is not read.
 * @property {boolean} [grab] In place of the squeeze.
 * @property {number} [selection] The key of the one prop to take.
 */
/**
 * @typedef {{kind: "sphere", centre: Numbers, radius: number}
 *   | {kind: "capsule", ends: [Numbers, Numbers], radius: number}
 *   | {kind: "box", pose: Pose, halfSize: Numbers}
 *   | {kind: "hull", points: Numbers[]}} Collider In prop space.
 */
/**
 * @typedef {object} GrabEvent
 * @property {"grab" | "release" | "detent"} kind
 * @property {number} hand
 * @property {number} prop
 * @property {number} id The grip's id, or the part's index.
 * @property {number} detent
 * @property {Velocity} [velocity] Of a prop that flies on.
 */
/** @typedef {number | string | undefined | Float32Array | Uint8Array | Uint32Array} Argument */

const VERSION = 1;
const NOT_FOUND = -2;
const IDENTITY = [0, 0, 0, 0, 0, 0, 1];
const LISTS = { props: 0, rigs: 1, poses: 2, grips: 3, parts: 4, layers: 5 };
const OPTIONS = { fixed: 1, physical: 2, grabsAnywhere: 4, followsAim: 8 };
const OUT_BYTES = 65536;

export class GripwrightError extends Error {
  /** @param {number} code One of the header's. @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {(Numbers | number)[]} parts */
function floats(...parts) {
  return Float32Array.from(parts.flatMap((part) => (typeof part === "number" ? part : Array.from(part))));
}

/** One game's hands and props. Hands 2n and 2n + 1 are the left and the right hand of player n. */
export class World {
  /** @type {Record<string, (...numbers: number[]) => number>} */
  #functions;
  #memory;
  #world;
  /** Where results are written. */
  #out;

  /**
   * @param {Uint8Array} pack A .gripack file.
   * @param {BufferSource} [wasm] The default is the file beside this module.
   */
  static async load(pack, wasm) {
    if (!wasm) {
      const response = await fetch(new URL("gripwright.wasm", import.meta.url));
      if (!response.ok) throw new Error(`${response.url}: ${response.status} ${response.statusText}`);
      wasm = await response.arrayBuffer();
    }
    const world = new World((await WebAssembly.instantiate(wasm)).instance);
    world.loadPack(pack);
    return world;
  }

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#functions = /** @type {Record<string, (...numbers: number[]) => number>} */ (instance.exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    if (this.#functions.gw_version() !== VERSION) throw new Error("gripwright.wasm is of another version");
    this.#world = this.#functions.gw_world_new(0, 1);
    this.#out = this.#functions.gw_alloc(OUT_BYTES);
  }

  /** Copies texts and arrays into the module's memory for the call. @param {string} name @param {Argument[]} given */
  #raw(name, ...given) {
    /** @type {[number, number][]} */
    const lent = [];
    const numbers = given.map((value) => {
      if (value === undefined || typeof value === "number") return value ?? 0;
      const array = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
      const address = this.#functions.gw_alloc(array.byteLength);
      if (address === 0) throw new RangeError("Gripwright is out of memory");
      new Uint8Array(this.#memory.buffer).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
      lent.push([address, array.byteLength]);
      return address;
    });
    const result = this.#functions[`gw_${name}`](...numbers);
    for (const [address, bytes] of lent) this.#functions.gw_free(address, bytes);
    return result;
  }

  /** @param {string} name @param {Argument[]} given */
  #call(name, ...given) {
    const result = this.#raw(name, this.#world, ...given);
    if (result >= 0) return result;
    throw new GripwrightError(result, this.#text(this.#raw("error", this.#world, this.#out, OUT_BYTES)));
  }

  /** @param {number} length */
  #text(length) {
    return new TextDecoder().decode(new Uint8Array(this.#memory.buffer, this.#out, Math.min(length, OUT_BYTES - 1)));
  }

  /** @param {number} start In words. @param {number} count */
  #floats(start, count) {
    return Array.from(new Float32Array(this.#memory.buffer, this.#out + 4 * start, count));
  }

  /** @param {number} start In words. @param {number} count */
  #integers(start, count) {
    return Array.from(new Int32Array(this.#memory.buffer, this.#out + 4 * start, count));
  }

  /** @param {number} start @returns {Velocity} */
  #velocity(start) {
    return { linear: this.#floats(start, 3), angular: this.#floats(start + 3, 3) };
  }

  /** @param {string} name @param {number} subject @param {Velocity} now @param {number} seconds */
  #drive(name, subject, now, seconds) {
    new Float32Array(this.#memory.buffer, this.#out, 6).set([...now.linear, ...now.angular]);
    return this.#call(name, subject, this.#out, seconds) ? this.#velocity(0) : undefined;
  }

  /** Takes a newer export. Hands keep their props. @param {Uint8Array} pack */
  loadPack(pack) {
    this.#call("load_pack", pack, pack.length);
  }

  /** @param {keyof typeof LISTS} list @param {number} [owner] A prop's key, or for layers a hand. */
  names(list, owner = 0) {
    for (const names = []; ; ) {
      const length = this.#raw("name", this.#world, LISTS[list], owner, names.length, this.#out, OUT_BYTES);
      if (length === NOT_FOUND) return names;
      names.push(this.#text(length));
    }
  }

  /** Empty for a hold on a shape. @param {number} id */
  gripName(id) {
    return this.#text(Math.max(this.#raw("name", this.#world, 6, 0, id, this.#out, OUT_BYTES), 0));
  }

  /** @param {number} key Not 0. @param {string} [name] Without one it is a thing that the pack does not list. */
  addProp(key, name) {
    this.#call("add_prop", key, name, 0);
  }

  /** @param {number} key */
  removeProp(key) {
    this.#call("remove_prop", key);
  }

  /** @param {number} key @param {Numbers} worldFromProp Column-major. */
  placeProp(key, worldFromProp) {
    this.#call("place_prop", key, floats(worldFromProp));
  }

  /** @param {number} key @param {keyof typeof OPTIONS} option @param {boolean} isOn */
  setPropOption(key, option, isOn) {
    this.#call("set_prop_option", key, OPTIONS[option], Number(isOn));
  }

  /** @param {number} key @param {{kilograms: number, centre: Numbers, radius: number}} mass */
  setMass(key, { kilograms, centre, radius }) {
    this.#call("set_mass", key, floats(kilograms, centre, radius));
  }

  /** @param {number} key @param {Collider[]} colliders */
  setColliders(key, colliders) {
    const records = new Float32Array(13 * colliders.length);
    const words = new Uint32Array(records.buffer);
    const points = colliders.flatMap((collider, index) => {
      const own = collider.kind === "hull" ? collider.points : collider.kind === "capsule" ? collider.ends : [];
      records.set(collider.kind === "box" ? floats(collider.pose, collider.halfSize) : collider.kind === "sphere" ? collider.centre : IDENTITY, 13 * index + 1);
      records[13 * index + 11] = "radius" in collider ? collider.radius : 0;
      words[13 * index] = ["sphere", "capsule", "box", "hull"].indexOf(collider.kind);
      words[13 * index + 12] = own.length;
      return own;
    });
    this.#call("set_colliders", key, records, colliders.length, Float32Array.from(points.flatMap((point) => Array.from(point))), points.length);
  }

  /** @param {number} key */
  prop(key) {
    this.#call("prop_state", key, this.#out);
    const [flags, holder] = this.#integers(0, 2);
    const [scale, kilograms, x, y, z, radius] = this.#floats(3, 6);
    return {
      isFixed: Boolean(flags & 1),
      hasMoved: Boolean(flags & 16),
      isDriven: Boolean(flags & 32),
      holder: holder < 0 ? undefined : holder,
      scale,
      mass: kilograms ? { kilograms, centre: [x, y, z], radius } : undefined,
      worldFromProp: this.#floats(9, 16),
      target: this.#floats(25, 16),
    };
  }

  /** @param {number} key */
  parts(key) {
    return Array.from({ length: this.#call("parts", key, this.#out, 16) }, (_, index) => {
      const [value, ...lean] = this.#floats(21 * index, 3);
      const [detent, parent] = this.#integers(21 * index + 3, 2);
      return { value, lean, detent, parent, propFromRest: this.#floats(21 * index + 5, 16) };
    });
  }

  /** @param {number} key @param {string} node @param {number} value @param {number} [second] For a part that leans. */
  setPart(key, node, value, second = 0) {
    this.#call("set_part", key, node, value, second);
  }

  /** The velocity for a physics step, while it is physical and carried. @param {number} key @param {Velocity} now @param {number} seconds */
  driveProp(key, now, seconds) {
    return this.#drive("drive_prop", key, now, seconds);
  }

  /** @param {number} key */
  takeAway(key) {
    return Boolean(this.#call("take_away", key));
  }

  /** @param {number} hand @param {ModelNode[]} nodes @param {ModelSkin[]} skins @param {string} [rig] */
  bindHand(hand, nodes, skins, rig) {
    const model = this.#raw("model_new");
    try {
      const results = [
        ...nodes.map(({ name, parent, matrix }) => this.#raw("model_add_node", model, name, parent, floats(matrix))),
        ...skins.map((skin) => this.#raw("model_add_skin", model, Uint32Array.from(skin.joints), floats(...skin.inverseBindMatrices), skin.joints.length)),
      ];
      if (results.some((result) => result < 0)) throw new GripwrightError(-1, "a node's parent or a skin's joint is not among the nodes");
      this.#call("bind_hand", hand, model, rig);
    } finally {
      this.#raw("model_free", model);
    }
  }

  /** @param {number} hand */
  removeHand(hand) {
    this.#call("remove_hand", hand);
  }

  /** @param {number} hand @param {Input} input */
  setInput(hand, input) {
    const { grip, aim, squeeze, grab, selection } = input;
    const record = floats(0, grip ?? IDENTITY, aim ?? IDENTITY, squeeze ?? 0, input.trigger ?? 0, 0);
    const flags = [grip, aim, squeeze !== undefined, input.thumbTouch, input.triggerTouch, input.primary, input.secondary, (grab ?? selection) !== undefined, grab];
    const words = new Uint32Array(record.buffer);
    flags.forEach((flag, bit) => (words[0] |= Number(Boolean(flag)) << bit));
    words[17] = selection ?? 0;
    if (input.joints && input.joints.length !== 26) throw new GripwrightError(-1, "a hand has 26 joints");
    this.#call("set_input", hand, record, input.joints && floats(...input.joints));
  }

  /** @param {number} seconds @returns {GrabEvent[]} */
  update(seconds) {
    this.#call("update", seconds);
    return Array.from({ length: this.#call("events", this.#out, Math.floor(OUT_BYTES / 44)) }, (_, index) => {
      const [code, hand, prop, id, detent] = this.#integers(11 * index, 5);
      const kind = /** @type {const} */ (["grab", "release", "release", "detent"])[code];
      return { kind, hand, prop: prop >>> 0, id: id >>> 0, detent, velocity: code === 2 ? this.#velocity(11 * index + 5) : undefined };
    });
  }

  /** @param {number} hand */
  hand(hand) {
    this.#call("hand_state", hand, this.#out);
    const [flags, carrier, , held, grip, choice, choiceGrip] = this.#integers(0, 7);
    const [x, y, z, nearness] = this.#floats(7, 4);
    return {
      isTracked: Boolean(flags & 1),
      carrier,
      held: held >>> 0,
      grip: grip >>> 0,
      choice: choice ? { prop: choice >>> 0, grip: choiceGrip >>> 0, point: [x, y, z], nearness, isFar: Boolean(flags & 2) } : undefined,
      aim: { forward: this.#floats(11, 3), up: this.#floats(14, 3) },
      target: this.#floats(17, 7),
    };
  }

  /** Gives no bones if a ghost is asked for and there is none. @param {number} hand @param {boolean} [ofGhost] */
  pose(hand, ofGhost = false) {
    const count = this.#call("hand_pose", hand, Number(ofGhost), this.#out, this.#out + 64, Math.floor((OUT_BYTES - 64) / 44));
    const bones = Array.from({ length: count }, (_, index) => {
      const at = 16 + 11 * index;
      return { node: this.#integers(at, 1)[0], position: this.#floats(at + 1, 3), rotation: this.#floats(at + 4, 4), scale: this.#floats(at + 8, 3) };
    });
    return { worldFromCarrier: this.#floats(0, 16), bones };
  }

  /** OpenXR's 26, in the world. @param {number} hand */
  joints(hand) {
    return Array.from({ length: this.#call("joints", hand, this.#out, 26) }, (_, index) => this.#floats(7 * index, 7));
  }

  /** In the palm's frame. @param {number} hand */
  capsules(hand) {
    return Array.from({ length: this.#call("capsules", hand, this.#out, 19) }, (_, index) => ({
      ends: [this.#floats(8 * index + 1, 3), this.#floats(8 * index + 4, 3)],
      radius: this.#floats(8 * index + 7, 1)[0],
    }));
  }

  /** @param {number} hand @param {number} key @param {string} [grip] Without one, by the prop's shape. @param {number} [seconds] */
  grab(hand, key, grip, seconds = -1) {
    this.#call("grab", hand, key, grip, seconds);
  }

  /** @param {number} hand */
  release(hand) {
    this.#call("release", hand);
  }

  /** @param {number} hand @param {string} pose @param {number} [seconds] */
  playPose(hand, pose, seconds = -1) {
    this.#call("play_pose", hand, pose, seconds);
  }

  /** @param {number} hand @param {string} layer @param {number} [value] Without one it follows its control. */
  setLayer(hand, layer, value = -1) {
    this.#call("set_layer", hand, layer, value);
  }

  /** Their weights, in the order of `names("layers", hand)`. @param {number} hand */
  layers(hand) {
    return this.#floats(0, this.#call("layers", hand, this.#out, 8));
  }

  /** @param {number} hand @param {number} [weight] Without one the grip's own counts. */
  setTracking(hand, weight = -1, wrist = false, root = false) {
    this.#call("set_tracking", hand, weight, Number(wrist), Number(root));
  }

  /** @param {number} hand @param {string} profile OpenXR's. */
  setController(hand, profile) {
    this.#call("set_controller", hand, profile);
  }

  /** @param {number} player @param {{force?: number, torque?: number, breakDistance?: number}} strength */
  setStrength(player, { force, torque, breakDistance }) {
    this.#call("set_strength", player, force, torque, breakDistance);
  }

  /** @param {number} hand @param {Pose} [worldFromPalm] */
  setHandBody(hand, worldFromPalm) {
    this.#call("set_hand_body", hand, worldFromPalm && floats(worldFromPalm));
  }

  /** @param {number} hand @param {Velocity} now @param {number} seconds */
  driveHand(hand, now, seconds) {
    return this.#drive("drive_hand", hand, now, seconds);
  }

  /** @param {number} player @param {Pose} [head] */
  writePacket(player, head) {
    const length = this.#call("write_packet", player, head && floats(head), this.#out, OUT_BYTES);
    return new Uint8Array(this.#memory.buffer, this.#out, length).slice();
  }

  /** From then on the player is shown by its packets. @param {number} player @param {Uint8Array} packet */
  readPacket(player, packet) {
    this.#call("read_packet", player, packet, packet.length);
  }

  /** @param {number} player */
  head(player) {
    return this.#call("head", player, this.#out) ? this.#floats(0, 7) : undefined;
  }

  /** Players with the same first number understand each other's packets. */
  fingerprint() {
    return this.#integers(0, this.#call("fingerprint", this.#out));
  }
}
