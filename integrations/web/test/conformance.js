// Plays a scene of tests/program/conformance through the three.js adapter: `conformance.js FOLDER SCENE`.
// The folder is a web export, whose package is used.

import { readFileSync } from "node:fs";
import { Group, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Grips } from "../package/three.js";
import { World } from "../package/world.js";

const [folder, scene] = process.argv.slice(2);
const read = (path) => new Uint8Array(readFileSync(`${folder}/${path}`));
const model = async (path) => (await new GLTFLoader().parseAsync(read(path).buffer, "")).scene;
const world = await World.load(read("grips.gripack"), read("gripwright/gripwright.wasm"));
const grips = new Grips(world);
const hands = [grips.addHand("left", await model("hand_left.glb")), grips.addHand("right", await model("hand_right.glb"))];
const watched = [];
const lines = [];
const say = (...words) => lines.push(words.flat(2).join(" "));
const scaled = (velocity) => (velocity ? [...velocity.linear, ...velocity.angular].map((speed) => speed / 100) : []);
const points = (object) => [[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0]].map((point) => object.localToWorld(new Vector3(...point)).toArray());
const named = (root, name) => root.getObjectsByProperty("name", name).at(-1);
const place = (object, numbers) => {
  object.position.fromArray(numbers);
  object.quaternion.fromArray(numbers, 3);
};
grips.addEventListener("grab", ({ hand, prop }) => say("grab", hand.number, prop.key));
grips.addEventListener("release", ({ hand, prop, velocity }) => say("release", hand.number, prop.key, scaled(velocity)));
grips.addEventListener("detent", ({ prop, node, detent }) => say("detent", prop.key, node, detent));

for (const line of readFileSync(scene, "utf8").trim().split("\n")) {
  const [act, subject, ...rest] = line.split(" ");
  const key = Number(subject);
  const numbers = rest.map(Number);
  const acts = {
    async prop() {
      const name = rest[0] === "-" ? undefined : rest[0];
      grips.addProp(name ? await model(`props/${name}.glb`) : new Group(), { name, key });
    },
    place: () => place(grips.props.get(key).object, numbers),
    box: () => world.setColliders(key, [{ kind: "box", pose: [0, 0, 0, 0, 0, 0, 1], halfSize: numbers }]),
    capsule: () => world.setColliders(key, [{ kind: "capsule", ends: [[0, -numbers[0], 0], [0, numbers[0], 0]], radius: numbers[1] }]),
    physical: () => world.setPropOption(key, "physical", true),
    remove: () => grips.removeProp(grips.props.get(key)),
    input() {
      const [squeeze, trigger, buttons] = numbers.slice(14);
      const [thumbTouch, triggerTouch, primary, secondary] = [1, 2, 4, 8].map((bit) => Boolean(buttons & bit));
      hands[key].input = { grip: numbers.slice(0, 7), aim: numbers.slice(7, 14), squeeze, trigger, thumbTouch, triggerTouch, primary, secondary };
    },
    joints: () => (hands[key].input = { joints: Array.from({ length: 26 }, (_, joint) => numbers.slice(7 * joint, 7 * joint + 7)) }),
    packet: () => world.readPacket(key, Buffer.from(rest[0], "hex")),
    send: () => say("packet", Buffer.from(world.writePacket(key)).toString("hex")),
    grab: () => world.grab(key, numbers[0], rest[1]),
    take: () => world.takeAway(key),
    layer: () => world.setLayer(key, rest[0], numbers[1]),
    part: () => world.setPart(key, rest[0], numbers[1]),
    drive: () => say("drive", key, scaled(world.driveProp(key, { linear: [0, 0, 0], angular: [0, 0, 0] }, numbers[0]))),
    bone: () => watched.push(() => say("bone", key, rest[0], points(named(hands[key].model, rest[0])))),
    node: () => watched.push(() => say("node", key, rest[0], points(named(grips.props.get(key).object, rest[0])))),
    frame() {
      grips.update(key);
      for (const [key, prop] of grips.props) say("prop", key, points(prop.object));
      watched.forEach((watch) => watch());
      hands.forEach((hand) => say("choice", hand.number, world.hand(hand.number).choice?.prop ?? 0));
    },
  };
  await acts[act]();
}
console.log(lines.join("\n"));
