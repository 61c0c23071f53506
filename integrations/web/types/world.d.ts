export class GripwrightError extends Error {
    /** @param {number} code One of the header's. @param {string} message */
    constructor(code: number, message: string);
    code: number;
}
/** One game's hands and props. Hands 2n and 2n + 1 are the left and the right hand of player n. */
export class World {
    /**
     * @param {Uint8Array} pack A .gripack file.
     * @param {BufferSource} [wasm] The default is the file beside this module.
     */
    static load(pack: Uint8Array, wasm?: BufferSource): Promise<World>;
    /** @param {WebAssembly.Instance} instance */
    constructor(instance: WebAssembly.Instance);
    /** Takes a newer export. Hands keep their props. @param {Uint8Array} pack */
    loadPack(pack: Uint8Array): void;
    /** @param {keyof typeof LISTS} list @param {number} [owner] A prop's key, or for layers a hand. */
    names(list: keyof typeof LISTS, owner?: number): string[];
    /** Empty for a hold on a shape. @param {number} id */
    gripName(id: number): string;
    /** @param {number} key Not 0. @param {string} [name] Without one it is a thing that the pack does not list. */
    addProp(key: number, name?: string): void;
    /** @param {number} key */
    removeProp(key: number): void;
    /** @param {number} key @param {Numbers} worldFromProp Column-major. */
    placeProp(key: number, worldFromProp: Numbers): void;
    /** @param {number} key @param {keyof typeof OPTIONS} option @param {boolean} isOn */
    setPropOption(key: number, option: keyof typeof OPTIONS, isOn: boolean): void;
    /** @param {number} key @param {{kilograms: number, centre: Numbers, radius: number}} mass */
    setMass(key: number, { kilograms, centre, radius }: {
        kilograms: number;
        centre: Numbers;
        radius: number;
    }): void;
    /** @param {number} key @param {Collider[]} colliders */
    setColliders(key: number, colliders: Collider[]): void;
    /** @param {number} key */
    prop(key: number): {
        isFixed: boolean;
        hasMoved: boolean;
        isDriven: boolean;
        holder: number | undefined;
        scale: number;
        mass: {
            kilograms: number;
            centre: number[];
            radius: number;
        } | undefined;
        worldFromProp: number[];
        target: number[];
    };
    /** @param {number} key */
    parts(key: number): {
        value: number;
        lean: number[];
        detent: number;
        parent: number;
        propFromRest: number[];
    }[];
    /** @param {number} key @param {string} node @param {number} value @param {number} [second] For a part that leans. */
    setPart(key: number, node: string, value: number, second?: number): void;
    /** The velocity for a physics step, while it is physical and carried. @param {number} key @param {Velocity} now @param {number} seconds */
    driveProp(key: number, now: Velocity, seconds: number): Velocity | undefined;
    /** @param {number} key */
    takeAway(key: number): boolean;
    /** @param {number} hand @param {ModelNode[]} nodes @param {ModelSkin[]} skins @param {string} [rig] */
    bindHand(hand: number, nodes: ModelNode[], skins: ModelSkin[], rig?: string): void;
    /** @param {number} hand */
    removeHand(hand: number): void;
    /** @param {number} hand @param {Input} input */
    setInput(hand: number, input: Input): void;
    /** @param {number} seconds @returns {GrabEvent[]} */
    update(seconds: number): GrabEvent[];
    /** @param {number} hand */
    hand(hand: number): {
        isTracked: boolean;
        carrier: number;
        held: number;
        grip: number;
        choice: {
            prop: number;
            grip: number;
            point: number[];
            nearness: number;
            isFar: boolean;
        } | undefined;
        aim: {
            forward: number[];
            up: number[];
        };
        target: number[];
    };
    /** Gives no bones if a ghost is asked for and there is none. @param {number} hand @param {boolean} [ofGhost] */
    pose(hand: number, ofGhost?: boolean): {
        worldFromCarrier: number[];
        bones: {
            node: number;
            position: number[];
            rotation: number[];
            scale: number[];
        }[];
    };
    /** OpenXR's 26, in the world. @param {number} hand */
    joints(hand: number): number[][];
    /** In the palm's frame. @param {number} hand */
    capsules(hand: number): {
        ends: number[][];
        radius: number;
    }[];
    /** @param {number} hand @param {number} key @param {string} [grip] Without one, by the prop's shape. @param {number} [seconds] */
    grab(hand: number, key: number, grip?: string, seconds?: number): void;
    /** @param {number} hand */
    release(hand: number): void;
    /** @param {number} hand @param {string} pose @param {number} [seconds] */
    playPose(hand: number, pose: string, seconds?: number): void;
    /** @param {number} hand @param {string} layer @param {number} [value] Without one it follows its control. */
    setLayer(hand: number, layer: string, value?: number): void;
    /** Their weights, in the order of `names("layers", hand)`. @param {number} hand */
    layers(hand: number): number[];
    /** @param {number} hand @param {number} [weight] Without one the grip's own counts. */
    setTracking(hand: number, weight?: number, wrist?: boolean, root?: boolean): void;
    /** @param {number} hand @param {string} profile OpenXR's. */
    setController(hand: number, profile: string): void;
    /** @param {number} player @param {{force?: number, torque?: number, breakDistance?: number}} strength */
    setStrength(player: number, { force, torque, breakDistance }: {
        force?: number;
        torque?: number;
        breakDistance?: number;
    }): void;
    /** @param {number} hand @param {Pose} [worldFromPalm] */
    setHandBody(hand: number, worldFromPalm?: Pose): void;
    /** @param {number} hand @param {Velocity} now @param {number} seconds */
    driveHand(hand: number, now: Velocity, seconds: number): Velocity | undefined;
    /** @param {number} player @param {Pose} [head] */
    writePacket(player: number, head?: Pose): Uint8Array<ArrayBuffer>;
    /** From then on the player is shown by its packets. @param {number} player @param {Uint8Array} packet */
    readPacket(player: number, packet: Uint8Array): void;
    /** @param {number} player */
    head(player: number): number[] | undefined;
    /** Players with the same first number understand each other's packets. */
    fingerprint(): number[];
    #private;
}
export type Numbers = ArrayLike<number>;
/**
 * A position and a quaternion: seven numbers.
 */
export type Pose = Numbers;
/**
 * Of a prop's origin.
 */
export type Velocity = {
    linear: number[];
    angular: number[];
};
/**
 * `parent` is another node's index, or -1.
 */
export type ModelNode = {
    name: string;
    parent: number;
    matrix: Numbers;
};
export type ModelSkin = {
    joints: number[];
    inverseBindMatrices: Numbers[];
};
/**
 * Poses are OpenXR's, in the world. Leave out what is not tracked.
 */
export type Input = {
    grip?: Numbers | undefined;
    aim?: Numbers | undefined;
    /**
     * Without it the controls are inactive.
     */
    squeeze?: number | undefined;
    trigger?: number | undefined;
    thumbTouch?: boolean | undefined;
    triggerTouch?: boolean | undefined;
    primary?: boolean | undefined;
    secondary?: boolean | undefined;
    /**
     * A tracked hand's 26, of which the first, the palm, is not read.
     */
    joints?: Numbers[] | undefined;
    /**
     * In place of the squeeze.
     */
    grab?: boolean | undefined;
    /**
     * The key of the one prop to take.
     */
    selection?: number | undefined;
};
/**
 * In prop space.
 */
export type Collider = {
    kind: "sphere";
    centre: Numbers;
    radius: number;
} | {
    kind: "capsule";
    ends: [Numbers, Numbers];
    radius: number;
} | {
    kind: "box";
    pose: Pose;
    halfSize: Numbers;
} | {
    kind: "hull";
    points: Numbers[];
};
export type GrabEvent = {
    kind: "grab" | "release" | "detent";
    hand: number;
    prop: number;
    /**
     * The grip's id, or the part's index.
     */
    id: number;
    detent: number;
    /**
     * Of a prop that flies on.
     */
    velocity?: Velocity | undefined;
};
export type Argument = number | string | undefined | Float32Array | Uint8Array | Uint32Array;
declare namespace LISTS {
    let props: number;
    let rigs: number;
    let poses: number;
    let grips: number;
    let parts: number;
    let layers: number;
}
declare namespace OPTIONS {
    let fixed: number;
    let physical: number;
    let grabsAnywhere: number;
    let followsAim: number;
}
export {};
