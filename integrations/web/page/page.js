// Shows an export: one grip at a time on a screen, and every prop to be picked up in a headset.

import { World } from "gripwright";
import { Grips } from "gripwright/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { VRButton } from "three/addons/webxr/VRButton.js";

/** @typedef {{name: string, model: string, home: number[]}} ListedProp */

const SIDES = /** @type {const} */ (["left", "right"]);
/** A prop that is let go flies for this many seconds, and then glides home. */
const FLIGHT = 0.4;

const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const list = /** @type {HTMLSelectElement} */ (document.getElementById("grips"));
addEventListener("error", (event) => (status.textContent = event.message));

/** @param {string} path */
async function download(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status} ${response.statusText}`);
  return response;
}

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.xr.enabled = true;
const scene = new THREE.Scene();
scene.background = new THREE.Color(0x2b2f38);
const sun = new THREE.DirectionalLight(0xffffff, 1.8);
sun.position.set(1, 3, 2);
scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x555566, 1.6), new THREE.GridHelper(6, 12, 0x555b68, 0x3c414d));
const camera = new THREE.PerspectiveCamera(45, 1, 0.02, 50);
const orbit = new OrbitControls(camera, renderer.domElement);
function resize() {
  if (renderer.xr.isPresenting) return;
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
}
addEventListener("resize", resize);
resize();

const decoder = new DRACOLoader().setDecoderPath(import.meta.resolve("three/addons/libs/draco/"));
const loader = new GLTFLoader().setDRACOLoader(decoder);
/** @param {string} path */
async function model(path) {
  const { scene: root } = await loader.loadAsync(path.split("/").map(encodeURIComponent).join("/"));
  root.traverse((node) => (node.frustumCulled = false));
  scene.add(root);
  return root;
}

const world = await World.load(new Uint8Array(await (await download("grips.gripack")).arrayBuffer()));
export const grips = new Grips(world);
for (const side of SIDES) {
  const hand = grips.addHand(side, await model(`hand_${side}.glb`));
  const material = new THREE.MeshBasicMaterial({ color: 0x78c8ff, transparent: true, opacity: 0.3 });
  hand.ghost = clone(hand.model);
  hand.ghost.traverse((node) => node instanceof THREE.Mesh && (node.material = material));
  scene.add(hand.ghost);
}
/** @type {ListedProp[]} */
const listed = await (await download("props.json")).json();
const props = await Promise.all(
  listed.map(async ({ name, model: path, home }, index) => {
    const prop = grips.addProp(await model(path), { name, key: index + 1 });
    prop.object.position.fromArray(home);
    prop.object.quaternion.fromArray(home, 3);
    return { name, prop, home: prop.object.clone(false), velocity: new THREE.Vector3(), seconds: FLIGHT };
  }),
);
grips.addEventListener("release", ({ prop, velocity }) => {
  if (!velocity) return;
  props[prop.key - 1].velocity.fromArray(velocity.linear);
  props[prop.key - 1].seconds = 0;
});

/** @param {number} seconds */
function moveLooseProps(seconds) {
  for (const loose of props.filter(({ prop }) => world.prop(prop.key).holder === undefined)) {
    const { position, quaternion } = loose.prop.object;
    loose.seconds += seconds;
    if (loose.seconds < FLIGHT) {
      position.addScaledVector(loose.velocity, seconds);
    } else {
      position.lerp(loose.home.position, 1 - Math.exp(-6 * seconds));
      quaternion.slerp(loose.home.quaternion, 1 - Math.exp(-6 * seconds));
    }
  }
}

const choices = props.flatMap(({ name, prop }) => world.names("grips", prop.key).map((grip) => ({ name, prop, grip })));
list.append(...choices.map(({ name, grip }) => new Option(`${name} / ${grip}`)));
function showChoice() {
  const choice = renderer.xr.isPresenting ? undefined : choices[list.selectedIndex];
  for (const { prop } of props) prop.object.visible = !choice || prop === choice.prop;
  SIDES.forEach((_, hand) => world.release(hand));
  if (!choice) return;
  // A grip may have only one side.
  const hand = [1, 0].find((hand) => {
    try {
      world.grab(hand, choice.prop.key, choice.grip, 0);
      return true;
    } catch {
      return false;
    }
  });
  if (hand === undefined) return;
  for (const [number, each] of grips.hands) each.input = number === hand ? { grip: [0, 1.3, -0.4, 0.38, 0, 0, 0.92] } : {};
  for (let step = 0; step < 5; step++) grips.update(0.2);
  orbit.target.fromArray(world.joints(hand)[0]);
  camera.position.copy(orbit.target).add(new THREE.Vector3(hand ? -0.42 : 0.42, 0.15, 0.3));
  orbit.update();
}
list.addEventListener("change", showChoice);
renderer.xr.addEventListener("sessionstart", showChoice);
renderer.xr.addEventListener("sessionend", showChoice);
showChoice();

let before = performance.now();
renderer.setAnimationLoop(() => {
  const seconds = Math.min((performance.now() - before) / 1000, 0.1);
  before = performance.now();
  if (renderer.xr.isPresenting) grips.readXR(renderer);
  moveLooseProps(seconds);
  grips.update(seconds);
  for (const [number, hand] of grips.hands) {
    const state = world.hand(number);
    hand.model.visible = state.isTracked || state.held !== 0;
  }
  renderer.render(scene, camera);
});
document.body.append(renderer.domElement, VRButton.createButton(renderer, { optionalFeatures: ["hand-tracking"] }));
list.hidden = choices.length === 0;
status.textContent = "Drag to look round. In a headset, enter VR and pick things up.";
