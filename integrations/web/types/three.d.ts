/** A hand's model, or a whole body. */
export class Hand {
    /** @param {World} world @param {number} number @param {Object3D} model */
    constructor(world: World, number: number, model: Object3D);
    /** What it follows. `Grips.readXR` sets it. @type {Input} */
    input: Input;
    /** Turn it off for a body, and reach for `worldFromWrist` with its arm. */
    movesModel: boolean;
    worldFromWrist: Matrix4;
    /** A copy of the model, which is shown where the hand would take hold. @type {Object3D | undefined} */
    ghost: Object3D | undefined;
    world: World;
    number: number;
    model: Object3D<import("three").Object3DEventMap>;
    draw(): void;
    #private;
}
/** An object that can be grabbed. Its own space is the prop's. */
export class Prop {
    /** @param {World} world @param {number} key @param {Object3D} object @param {string} [name] */
    constructor(world: World, key: number, object: Object3D, name?: string);
    world: World;
    key: number;
    object: Object3D<import("three").Object3DEventMap>;
    draw(): void;
    #private;
}
/** @extends {EventDispatcher<Events>} */
export class Grips extends EventDispatcher<Events> {
    /** @param {World} world */
    constructor(world: World);
    /** @type {Map<number, Hand>} */
    hands: Map<number, Hand>;
    /** @type {Map<number, Prop>} */
    props: Map<number, Prop>;
    world: World;
    /** @param {"left" | "right"} side @param {Object3D} model @param {number} [player] The local one is 0. */
    addHand(side: "left" | "right", model: Object3D, player?: number): Hand;
    /**
     * @param {Object3D} object
     * @param {{name?: string, colliders?: Collider[], key?: number}} options On a network, every player gives a prop the same key.
     */
    addProp(object: Object3D, { name, colliders, key }: {
        name?: string;
        colliders?: Collider[];
        key?: number;
    }): Prop;
    /** @param {Prop} prop */
    removeProp(prop: Prop): void;
    /**
     * Gives the local player's hands their controllers or tracked hands. Call it in the animation loop.
     * @param {WebGLRenderer} renderer
     * @param {Object3D} [rig] What the camera is under, if the player moves.
     */
    readXR(renderer: WebGLRenderer, rig?: Object3D): void;
    /** Moves hands and props, and sends the events. @param {number} seconds */
    update(seconds: number): void;
    #private;
}
export type HandEvent = {
    hand: Hand;
    prop: Prop;
    grip: string;
    velocity?: Velocity;
};
export type Events = {
    grab: HandEvent;
    release: HandEvent;
    detent: {
        prop: Prop;
        node: string;
        detent: number;
    };
};
import type { Input } from "./world.js";
import { Matrix4 } from "three";
import type { Object3D } from "three";
import type { World } from "./world.js";
import { EventDispatcher } from "three";
import type { Collider } from "./world.js";
import type { WebGLRenderer } from "three";
import type { Velocity } from "./world.js";
