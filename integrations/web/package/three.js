// Plays a world on three.js objects, with input from WebXR.

import { EventDispatcher, Matrix4, Quaternion, SkinnedMesh, Vector3 } from "three";

/** @import { Object3D, WebGLRenderer } from "three" */
/** @import { Collider, Input, Pose, Velocity, World } from "./world.js" */
/** @typedef {{hand: Hand, prop: Prop, grip: string, velocity?: Velocity}} HandEvent */
/** @typedef {{grab: HandEvent, release: HandEvent, detent: {prop: Prop, node: string, detent: number}}} Events */

const STICK = 3;
const THUMB_REST = 6;

/** @param {Object3D} object @param {Matrix4} worldFromObject */
function placeInWorld(object, worldFromObject) {
  object.parent?.updateWorldMatrix(true, false);
  const local = object.parent ? object.parent.matrixWorld.clone().invert().multiply(worldFromObject) : worldFromObject;
  local.decompose(object.position, object.quaternion, object.scale);
}

/** @param {Object3D} object */
function worldMatrix(object) {
  object.updateWorldMatrix(true, false);
  return object.matrixWorld;
}

/** The loader changes some names, and keeps the file's. @param {Object3D} object @returns {string} */
function nameOf(object) {
  return object.userData.name ?? object.name;
}

/** @param {Object3D} root */
function descendants(root) {
  /** @type {Object3D[]} */
  const nodes = [];
  root.traverse((node) => nodes.push(node));
  return nodes;
}

/** A hand's model, or a whole body. */
export class Hand {
  /** What it follows. `Grips.readXR` sets it. @type {Input} */
  input = {};
  /** Turn it off for a body, and reach for `worldFromWrist` with its arm. */
  movesModel = true;
  worldFromWrist = new Matrix4();
  /** A copy of the model, which is shown where the hand would take hold. @type {Object3D | undefined} */
  ghost;
  #carrier;
  #nodes;

  /** @param {World} world @param {number} number @param {Object3D} model */
  constructor(world, number, model) {
    this.world = world;
    this.number = number;
    this.model = model;
    const nodes = (this.#nodes = descendants(model));
    const size = new Matrix4().scale(model.getWorldScale(new Vector3()));
    const skeletons = new Set(nodes.flatMap((node) => (node instanceof SkinnedMesh ? [node.skeleton] : [])));
    nodes.forEach((node) => node.updateMatrix());
    world.bindHand(
      number,
      nodes.map((node, index) => ({
        name: nameOf(node),
        parent: index && node.parent ? nodes.indexOf(node.parent) : -1,
        matrix: (index ? node.matrix : size).elements,
      })),
      [...skeletons].map(({ bones, boneInverses }) => ({
        joints: bones.map((bone) => nodes.indexOf(bone)),
        inverseBindMatrices: boneInverses.map((matrix) => matrix.elements),
      })),
    );
    this.#carrier = Math.max(world.hand(number).carrier, 0);
  }

  draw() {
    this.worldFromWrist = this.#pose(this.#nodes, false) ?? this.worldFromWrist;
    if (this.ghost) this.ghost.visible = this.#pose(descendants(this.ghost), true) !== undefined;
  }

  /** @param {Object3D[]} nodes @param {boolean} ofGhost */
  #pose(nodes, ofGhost) {
    const { worldFromCarrier, bones } = this.world.pose(this.number, ofGhost);
    if (bones.length === 0) return undefined;
    for (const { node, position, rotation, scale } of bones) {
      nodes[node].position.fromArray(position);
      nodes[node].quaternion.fromArray(rotation);
      nodes[node].scale.fromArray(scale);
    }
    const place = new Matrix4().fromArray(worldFromCarrier);
    const carrierFromModel = worldMatrix(nodes[this.#carrier]).clone().invert().multiply(nodes[0].matrixWorld);
    if (this.movesModel || ofGhost) placeInWorld(nodes[0], place.clone().multiply(carrierFromModel));
    return place;
  }
}

/** An object that can be grabbed. Its own space is the prop's. */
export class Prop {
  #parts;

  /** @param {World} world @param {number} key @param {Object3D} object @param {string} [name] */
  constructor(world, key, object, name) {
    world.addProp(key, name);
    this.world = world;
    this.key = key;
    this.object = object;
    const nodes = descendants(object).slice(1);
    const propFromWorld = worldMatrix(object).clone().invert();
    const names = world.names("parts", key);
    // A mesh often has its parent's name, and must not move twice.
    const moved = nodes.filter((node) => node.parent === object || (node.parent && nameOf(node.parent) !== nameOf(node)));
    this.#parts = moved.filter((node) => names.includes(nameOf(node))).map((node) => ({
      node,
      index: names.indexOf(nameOf(node)),
      propFromNode: propFromWorld.clone().multiply(worldMatrix(node)),
      parentFromProp: propFromWorld.clone().multiply((node.parent ?? object).matrixWorld).invert(),
    }));
  }

  draw() {
    const state = this.world.prop(this.key);
    if (state.hasMoved) placeInWorld(this.object, new Matrix4().fromArray(state.worldFromProp));
    const parts = this.world.parts(this.key);
    for (const { node, index, propFromNode, parentFromProp } of this.#parts.filter((part) => part.index < parts.length)) {
      const moved = new Matrix4().fromArray(parts[index].propFromRest).multiply(propFromNode);
      if (parts[index].parent >= 0) placeInWorld(node, moved.premultiply(worldMatrix(this.object)));
      else moved.premultiply(parentFromProp).decompose(node.position, node.quaternion, node.scale);
    }
  }
}

/** @extends {EventDispatcher<Events>} */
export class Grips extends EventDispatcher {
  /** @type {Map<number, Hand>} */
  hands = new Map();
  /** @type {Map<number, Prop>} */
  props = new Map();
  /** They are kept until their releases have been reported. @type {Map<number, Prop>} */
  #removed = new Map();
  #nextKey = 1;

  /** @param {World} world */
  constructor(world) {
    super();
    this.world = world;
  }

  /** @param {"left" | "right"} side @param {Object3D} model @param {number} [player] The local one is 0. */
  addHand(side, model, player = 0) {
    const hand = new Hand(this.world, 2 * player + Number(side === "right"), model);
    this.hands.set(hand.number, hand);
    return hand;
  }

  /**
   * @param {Object3D} object
   * @param {{name?: string, colliders?: Collider[], key?: number}} options On a network, every player gives a prop the same key.
   */
  addProp(object, { name, colliders, key }) {
    while (this.props.has(this.#nextKey)) this.#nextKey++;
    const prop = new Prop(this.world, key ?? this.#nextKey++, object, name);
    this.props.set(prop.key, prop);
    if (colliders) this.world.setColliders(prop.key, colliders);
    return prop;
  }

  /** @param {Prop} prop */
  removeProp(prop) {
    this.world.removeProp(prop.key);
    this.props.delete(prop.key);
    this.#removed.set(prop.key, prop);
  }

  /**
   * Gives the local player's hands their controllers or tracked hands. Call it in the animation loop.
   * @param {WebGLRenderer} renderer
   * @param {Object3D} [rig] What the camera is under, if the player moves.
   */
  readXR(renderer, rig) {
    const frame = renderer.xr.getFrame();
    const space = renderer.xr.getReferenceSpace();
    const sources = Array.from(renderer.xr.getSession()?.inputSources ?? []);
    /** @param {XRPose | null | undefined} pose @returns {Pose | undefined} */
    const inWorld = (pose) => {
      if (!pose) return undefined;
      const [position, rotation] = [new Vector3(), new Quaternion()];
      const matrix = new Matrix4().fromArray(pose.transform.matrix);
      (rig ? matrix.premultiply(worldMatrix(rig)) : matrix).decompose(position, rotation, new Vector3());
      return [...position.toArray(), ...rotation.toArray()];
    };
    ["left", "right"].forEach((side, number) => {
      const hand = this.hands.get(number);
      const source = sources.find((source) => source.handedness === side);
      if (!hand) return;
      hand.input = {};
      if (!source || !frame || !space) return;
      hand.input.aim = inWorld(frame.getPose(source.targetRaySpace, space));
      if (source.hand) {
        const joints = Array.from(source.hand.values(), (joint) => inWorld(frame.getJointPose?.(joint, space)));
        const tracked = joints.filter((joint) => joint !== undefined);
        if (tracked.length === 25) hand.input.joints = [tracked[0], ...tracked];
        return;
      }
      const buttons = source.gamepad?.buttons ?? [];
      Object.assign(hand.input, {
        grip: source.gripSpace && inWorld(frame.getPose(source.gripSpace, space)),
        trigger: buttons[0]?.value,
        triggerTouch: buttons[0]?.touched,
        squeeze: buttons[1]?.value,
        thumbTouch: buttons.slice(STICK, THUMB_REST + 1).some((button) => button?.touched),
        primary: buttons[4]?.pressed,
        secondary: buttons[5]?.pressed,
      });
    });
  }

  /** Moves hands and props, and sends the events. @param {number} seconds */
  update(seconds) {
    for (const prop of this.props.values()) this.world.placeProp(prop.key, worldMatrix(prop.object).elements);
    for (const hand of this.hands.values()) this.world.setInput(hand.number, hand.input);
    const events = this.world.update(seconds);
    for (const drawn of [...this.props.values(), ...this.hands.values()]) drawn.draw();
    const removed = this.#removed;
    this.#removed = new Map();
    for (const event of events) {
      const prop = this.props.get(event.prop) ?? removed.get(event.prop);
      const hand = this.hands.get(event.hand);
      if (prop && event.kind === "detent") {
        this.dispatchEvent({ type: "detent", prop, node: this.world.names("parts", prop.key)[event.id], detent: event.detent });
      } else if (prop && hand && event.kind !== "detent") {
        this.dispatchEvent({ type: event.kind, hand, prop, grip: this.world.gripName(event.id), velocity: event.velocity });
      }
    }
  }
}
