using System;
using System.Collections.Generic;
using UnityEngine;

namespace Gripwright
{
    public enum Side { Left, Right }

    public enum HandSource
    {
        /// <summary>The controller, or with XR Hands the tracked hand.</summary>
        Device,
        /// <summary><see cref="GripwrightHand.Input"/> and <see cref="GripwrightHand.TrackedJoints"/>.</summary>
        Script,
        /// <summary>The packets that a <see cref="GripwrightNetwork"/> receives.</summary>
        Network,
        /// <summary>The game places and animates it, and it is posed only while it holds a prop.</summary>
        Animated,
    }

    /// <summary>
    /// Put it on a hand's model, anywhere under the XR Origin. It seats the hand on its controller, shapes it,
    /// and holds whatever <see cref="GripwrightGrab"/> that side's interactors select.
    /// </summary>
    [AddComponentMenu("XR/Gripwright Hand")]
    public sealed class GripwrightHand : MonoBehaviour
    {
        /// <summary>The seconds in which an animated hand goes over to the runtime's pose, and back.</summary>
        const float Fade = 0.15f;
        /// <summary>A player who moves this many metres or radians in a frame, beyond a fast walk, has teleported or made a snap turn.</summary>
        const double Jump = 0.2, MaxWalk = 5;

        [Tooltip("The export's Pack file.")]
        public TextAsset pack;
        public Side side = Side.Right;
        public HandSource source = HandSource.Device;

        [Tooltip("What the tracked camera is under. The default is the main camera's parent.")]
        public Transform trackingSpace;

        [Tooltip("Followed as the aim pose while there is no XR device, as with the toolkit's simulators. The default is the interactor that last selected.")]
        public Transform simulatedAim;

        [Tooltip("For a whole body: only the fingers are posed, and this is put where the wrist belongs, for the arm to reach.")]
        public Transform wristTarget;

        [Tooltip("A copy of the model, which is shown where the hand would take hold.")]
        public Transform ghost;

        [Tooltip("The controller's OpenXR interaction profile, for the library's calibration.")]
        public string controllerProfile = "";

        [NonSerialized] public HandInput Input;
        /// <summary>OpenXR's 26 joints in the world, or null.</summary>
        [NonSerialized] public Pose[] TrackedJoints;

        readonly Pose[] joints = new Pose[World.Joints];
        readonly List<GripwrightGrab> selections = new List<GripwrightGrab>();
        Playback playback;
        HandRig rig;
        Transform[] ghostNodes;
        Affine? lastPlace, lastSpace;
        bool hadDevice;
        float weight;
        bool movesWrist;

        public bool IsBound => rig != null;
        public HandState State => World.Hand(Number);
        public GripwrightGrab Held => IsBound ? playback.Prop(State.Held) : null;
        /// <summary>What it would take now, were the toolkit to select that.</summary>
        public GripwrightGrab Choice => IsBound ? playback.Prop(State.Choice) : null;
        public string GripName => World.Name(NameList.GripById, 0, State.Grip) ?? "";

        internal int Number { get; private set; }
        internal bool IsRemote => source == HandSource.Network;
        /// <summary>The interactors for which it was found.</summary>
        internal readonly HashSet<Transform> Interactors = new HashSet<Transform>();
        /// <summary>What an animated hand takes for the controller's aim.</summary>
        internal Transform Aim;
        internal World World => IsBound ? playback.World : throw new GripwrightException($"the hand '{name}' is not bound");
        internal Vec Position => rig.Carrier.position.ToVec();

        /// <summary>Puts a prop in the hand by a grip, or changes its grip. Negative seconds stand for the usual time.</summary>
        public void Grab(GripwrightGrab prop, string grip, float seconds = -1) => World.Grab(Number, prop.Key, grip, seconds);
        public void Release() => World.Release(Number);
        public void PlayPose(string pose, float seconds = -1) => World.PlayPose(Number, pose, seconds);
        /// <summary>A negative value gives the layer back to its control. Says whether the held grip has it.</summary>
        public bool SetLayer(string layer, float value) => World.SetLayer(Number, layer, value);
        /// <summary>The weight of one of the held grip's layers, in the library's order.</summary>
        public float Layer(int index) => World.Layer(Number, index);
        public void SetTracking(float tracked, bool wrist = false, bool root = false) => World.SetTracking(Number, tracked, wrist, root);
        /// <summary>For both hands of its player.</summary>
        public void SetStrength(float force, float torque, float breakDistance) => World.SetStrength(Number / 2, force, torque, breakDistance);
        /// <summary>One of OpenXR's 26, in the world.</summary>
        public Pose Joint(int joint) => World.Joint(Number, joint);
        public void GetCapsules(List<HandCapsule> capsules) => World.Capsules(Number, capsules);
        /// <summary>Says where the game's physics has the palm while the hand is free.</summary>
        public void SetBody(Pose? worldFromPalm) => World.SetHandBody(Number, worldFromPalm);
        /// <summary>Gives that body's velocity for a physics step. If it says no, put the body at the state's target.</summary>
        public bool Drive(ref Velocity velocity, float seconds) => World.DriveHand(Number, ref velocity, seconds);

        /// <summary>What keeps it from working.</summary>
        public IEnumerable<string> Problems()
        {
            if (pack == null && source != HandSource.Animated) yield return "Set Pack to the export's Pack file.";
            if (GetComponentsInChildren<Transform>(true).Length < 6) yield return "There are no bones below it. Put it on the hand's model, and turn off Optimize Game Objects.";
            if (ghost != null && ghost.GetComponentsInChildren<Transform>(true).Length != GetComponentsInChildren<Transform>(true).Length)
                yield return "Ghost must be a copy of this model, and not below it.";
        }

        void OnEnable()
        {
            if (pack != null) Bind();
        }

        void Start()
        {
            if (pack != null && !IsBound) Bind();
            foreach (var problem in Problems()) Debug.LogWarning($"Gripwright Hand on '{name}': {problem}", this);
        }

        internal void Bind(HandMatch match = null)
        {
            playback = Playback.Current;
            try
            {
                if (pack != null) playback.AddPack(pack, () => pack.bytes);
                Number = playback.NumberFor(this);
                rig = new HandRig(playback.World, Number, transform, match);
                if (controllerProfile != "") World.SetController(Number, controllerProfile);
            }
            catch (GripwrightException error)
            {
                Debug.LogWarning($"Gripwright Hand on '{name}': {error.Message}.", this);
                return;
            }
            // A ghost that was made by duplicating this object must not be a hand itself.
            if (ghost != null)
                foreach (var copy in ghost.GetComponentsInChildren<GripwrightHand>(true)) copy.enabled = copy == this;
            ghostNodes = ghost == null ? null : ghost.GetComponentsInChildren<Transform>(true);
            playback.Hands.Add(this);
        }

        void OnDisable()
        {
            if (IsBound && playback != null) playback.Remove(this);
            rig?.Restore();
            rig = null;
            selections.Clear();
            Interactors.Clear();
        }

        /// <summary>A hand that still selects something else goes back to that.</summary>
        internal void Select(GripwrightGrab prop, bool isSelected)
        {
            selections.Remove(prop);
            if (isSelected) selections.Add(prop);
            // Such a hand stays where the game has it, so no distance tears it from the prop.
            if (isSelected && source == HandSource.Animated) SetStrength(0, 0, prop.movesProp ? 0 : float.MaxValue);
        }

        Transform Space => trackingSpace != null || Camera.main == null ? trackingSpace : Camera.main.transform.parent;

        internal void FollowJump(float seconds)
        {
            var space = IsRemote ? null : Space;
            var before = lastSpace;
            lastSpace = space == null ? (Affine?)null : space.WorldFromNode();
            if (before == null || lastSpace == null || !before.Value.IsInvertible) return;
            var motion = lastSpace.Value * before.Value.Inverse;
            var hasJumped = lastSpace.Value.Origin.Distance(before.Value.Origin) > Jump + MaxWalk * seconds || motion.Z.Unit.Z < Math.Cos(Jump);
            var held = hasJumped ? Held : null;
            if (held != null && held.State.Holder == Number) held.Carry(motion);
        }

        internal void Sense()
        {
            var input = Input;
            var tracked = TrackedJoints;
            if (source == HandSource.Device)
            {
                var space = Space;
                input = Devices.Controller(side, space);
                // Some runtimes make up a hand from the controller.
                tracked = (input.Flags & InputFlags.HasControls) == 0 || (input.Flags & InputFlags.HasGrip) == 0 ? TrackedHand(space) : null;
                if (tracked != null) input.Flags &= InputFlags.HasAim;
                hadDevice |= tracked != null || input.Flags != 0;
                var aim = simulatedAim != null ? simulatedAim : Aim;
                if (!hadDevice && aim != null) input = Devices.Simulated(aim, selections.Count > 0);
            }
            else if (source == HandSource.Animated)
            {
                rig.Restore();
                input = Devices.Controller(side, null);
                input.Flags = (input.Flags | InputFlags.HasGrip) & ~InputFlags.HasAim;
                input.Grip = (rig.Carrier.WorldFromNode() * rig.CarrierFromGrip).ToPose();
                if (Aim != null)
                {
                    input.Flags |= InputFlags.HasAim;
                    input.Aim = new Pose(Aim.position, Aim.rotation);
                }
            }
            input.Flags |= InputFlags.GameDecides;
            input.Selection = selections.Count > 0 ? selections[selections.Count - 1].Key : 0;
            World.SetInput(Number, input, tracked);
        }

        Pose[] TrackedHand(Transform space) => Devices.TrackedHand(side, space, joints) ? joints : null;

        internal void Draw(float seconds)
        {
            if (source == HandSource.Animated)
            {
                var held = Held;
                if (held != null) movesWrist = held.movesProp;
                weight = Math.Max(0, Math.Min(1, weight + (held != null ? seconds : -seconds) / Fade));
                if (weight > 0) rig.Blend(World, Number, weight * weight * (3 - 2 * weight), movesWrist);
                return;
            }
            Affine place;
            rig.Pose(World, Number, false, rig.Nodes, out place);
            lastPlace = place;
            KeepPlace();
            if (ghostNodes == null || ghostNodes.Length != rig.Nodes.Length) return;
            var hasGhost = rig.Pose(World, Number, true, ghostNodes, out place);
            if (hasGhost) rig.Place(ghostNodes, place);
            ghost.gameObject.SetActive(hasGhost);
        }

        internal void KeepPlace()
        {
            if (lastPlace == null) return;
            if (wristTarget != null) wristTarget.SetWorld(lastPlace.Value);
            else rig.Place(rig.Nodes, lastPlace.Value);
        }
    }
}
