using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR.Interaction.Toolkit;
#if GRIPWRIGHT_XRI_3
using UnityEngine.XR.Interaction.Toolkit.Interactables;
using UnityEngine.XR.Interaction.Toolkit.Interactors;
#endif

namespace Gripwright
{
    /// <summary>
    /// Put it on a prop, beside its interactable. The toolkit says which hand selects it, and the runtime then
    /// chooses the grip, carries the prop and throws it. With Velocity Tracking, Unity's physics has the last word.
    /// </summary>
    [AddComponentMenu("XR/Gripwright Grab")]
    [DisallowMultipleComponent]
    public sealed class GripwrightGrab : MonoBehaviour
    {
        [Tooltip("This prop's file in the export's Props folder. Leave it empty for a thing with no grip.")]
        public TextAsset grips;

        [Tooltip("Brings the prop to the hand. Turn it off where the toolkit or your own script moves it. A Gripwright Hand then goes to the prop, and any other hand only takes its shape.")]
        public bool movesProp = true;

        [Tooltip("Turns hand and prop until the grip's aim is the controller's. A hand with no component takes its interactor's forward and up for that.")]
        public bool followsAim = true;

        [Tooltip("Lets a hand take it anywhere on its colliders where no grip is in reach, and keeps free fingers out of them.")]
        public bool usesColliders;

        [Tooltip("The same for every player of a network game, and different for every prop. With 0 it is not shared.")]
        [Range(0, 1000000)] public int networkKey;

        [SerializeField, HideInInspector] PropBinding binding = new PropBinding();

        readonly Dictionary<IXRSelectInteractor, GripwrightHand> selectors = new Dictionary<IXRSelectInteractor, GripwrightHand>();
        XRBaseInteractable interactable;
        Playback playback;
        PropBody body;
        PropParts parts;
        Affine bodyFromProp;
        bool isFixed;
        [NonSerialized] TextAsset loaded;
        [NonSerialized] PropData prop;

        public event Action<GripwrightHand> Grabbed;
        /// <summary>With how it flies on, if it does.</summary>
        public event Action<GripwrightHand, Velocity?> Released;
        /// <summary>A part's node, and the detent that it has entered.</summary>
        public event Action<string, int> DetentReached;

        public PropState State => World.Prop(Key);
        internal int Key { get; private set; }
        World World => body != null ? playback.World : throw new GripwrightException($"the prop '{name}' is not in play");

        public PartState Part(string node) => parts != null && parts.Names.Contains(node) ? parts.States[parts.Names.IndexOf(node)] : throw new GripwrightException($"'{name}' has no part '{node}'");
        /// <summary>Moves a part, and holds it there for one frame. Only a part that leans reads the second value.</summary>
        public void SetPart(string node, float value, float second = 0) => World.SetPart(Key, node, value, second);
        /// <summary>Takes it out of any hand with no throw.</summary>
        public bool TakeAway() => World.TakeAway(Key);

        /// <summary>What keeps it from working.</summary>
        public IEnumerable<string> Problems()
        {
            XRBaseInteractable found;
            if (!TryGetComponent(out found)) yield return "it needs an interactable, such as XR Grab Interactable, on the same object";
            if (grips == null && !usesColliders) yield return "give Grips a file from the export's Props folder, or turn on Uses Colliders";
            else if (grips != null && !Load()) yield return $"'{grips.name}' is not a prop's file from this version of Gripwright";
            else if (grips != null && !binding.IsBound)
                yield return $"no mesh here has the shape of the prop '{prop.name}'" + (Application.isPlaying ? "; set Grips outside Play mode, or enable Read/Write on the model" : "");
            else if (grips != null && Math.Abs(Size - 1) > 0.02)
                yield return FormattableString.Invariant($"the grips were made for another size; scale the prop by {1 / Size:G4} to match them");
        }

        double Size => binding.WorldFromFile.Scale / prop.scale;

        void OnEnable()
        {
            if (!TryGetComponent(out interactable)) return;
            interactable.selectEntered.AddListener(OnSelectEntered);
            interactable.selectExited.AddListener(OnSelectExited);
            if (Join() && prop != null && Array.Exists(prop.hands, hand => !hand.hasSkin)) FindHandsAtRest();
            foreach (var interactor in interactable.interactorsSelecting) Select(interactor);
        }

        /// <summary>A script may have set its fields since it was added.</summary>
        void Start()
        {
            if (interactable == null || (!Join() && (grips != null || !usesColliders))) WarnOfProblems();
        }

        /// <summary>A hand with no skin can be recognised only before an Animator has moved it.</summary>
        void FindHandsAtRest()
        {
            foreach (var interactor in Resources.FindObjectsOfTypeAll<XRBaseInteractor>())
                if (interactor.gameObject.scene.IsValid() && !(interactor is XRSocketInteractor))
                    HandFinder.Of(interactor.transform, null, prop.hands);
        }

        void OnDisable()
        {
            if (interactable != null)
            {
                interactable.selectEntered.RemoveListener(OnSelectEntered);
                interactable.selectExited.RemoveListener(OnSelectExited);
            }
            foreach (var hand in selectors.Values) hand.Select(this, false);
            selectors.Clear();
            if (body == null) return;
            body.GiveBack(null);
            body.UnmuteToolkitThrow();
            parts.Rest();
            if (playback != null) playback.Remove(this);
            body = null;
        }

        /// <summary>Says whether the runtime has it.</summary>
        bool Join()
        {
            if (body != null) return true;
            if (grips == null ? !usesColliders : !Load() || !(binding.IsBound || binding.Bind(prop, transform))) return false;
            playback = Playback.Current;
            try
            {
                if (grips != null) playback.AddPack(grips, () => Convert.FromBase64String(prop.pack));
                if (!playback.HasPack) return false;
                var key = networkKey > 0 ? networkKey : playback.NewKey();
                playback.World.AddProp(key, grips == null ? 0 : prop.id);
                Key = key;
                // The runtime's prop space has z negated, where an importer may have chosen any axis.
                var fileFromProp = grips == null ? Affine.Identity : new Trs(Vec.Zero, Quat.Identity, new Vec(1, 1, -1) * (1 / prop.scale)).Matrix;
                bodyFromProp = grips == null ? Affine.Identity : binding.AncestorFromFile(transform) * fileFromProp;
                isFixed = (playback.World.Prop(Key).Flags & PropFlags.Fixed) != 0;
                parts = new PropParts(playback.World, Key, transform, bodyFromProp);
                body = new PropBody(interactable);
                playback.Props.Add(this);
                if (usesColliders || prop.grips == 0) PropColliders.Read(World, Key, transform, bodyFromProp);
            }
            catch (GripwrightException error)
            {
                Warn(error.Message);
            }
            return body != null;
        }

        void OnSelectEntered(SelectEnterEventArgs args) => Select(args.interactorObject);

        void OnSelectExited(SelectExitEventArgs args)
        {
            GripwrightHand hand;
            if (!selectors.TryGetValue(args.interactorObject, out hand)) return;
            selectors.Remove(args.interactorObject);
            if (!selectors.ContainsValue(hand)) hand.Select(this, false);
        }

        void Select(IXRSelectInteractor interactor)
        {
            if (!Join())
            {
                WarnOfProblems();
                return;
            }
            if (interactor is XRSocketInteractor)
            {
                TakeAway();
                body.GiveBack(null);
                return;
            }
            var hand = HandFinder.Of(interactor.transform, SideOf(interactor), prop?.hands);
            if (hand == null)
            {
                Warn($"there is no Gripwright Hand for '{interactor.transform.name}', and no hand model near it has the joints of an exported hand");
                return;
            }
            // An interactor that hangs from the hand would turn with it.
            hand.Aim = interactor.transform.IsChildOf(hand.transform) ? null : interactor.transform;
            World.SetOption(Key, PropFlags.FollowsAim, followsAim && (hand.source != HandSource.Animated || hand.Aim != null));
            selectors[interactor] = hand;
            hand.Select(this, true);
            if (movesProp) body.TakeOver();
        }

        static Side? SideOf(IXRSelectInteractor interactor)
        {
#if GRIPWRIGHT_XRI_3
            if (interactor.handedness == InteractorHandedness.Left) return Side.Left;
            if (interactor.handedness == InteractorHandedness.Right) return Side.Right;
#endif
            return null;
        }

        internal void Carry(Affine motion) => body?.Carry(motion);

        internal void Sense()
        {
            body.UnmuteToolkitThrow();
            var isLoose = movesProp && !isFixed && interactable is XRGrabInteractable;
            if (body.SetMode(isLoose))
            {
                World.SetOption(Key, PropFlags.Fixed, !isLoose);
                World.SetOption(Key, PropFlags.Physical, body.IsPhysical);
                if (body.IsPhysical) World.SetMass(Key, body.Mass(bodyFromProp, State.Mass));
            }
            World.Place(Key, (transform.WorldFromNode() * bodyFromProp).ToUnity());
        }

        internal void Drive(float seconds)
        {
            if (!body.IsPhysical || !body.IsTakenOver) return;
            var worldFromProp = body.WorldFromBody * bodyFromProp;
            World.Place(Key, worldFromProp.ToUnity());
            var velocity = body.VelocityAt(worldFromProp.Origin);
            if (World.DriveProp(Key, ref velocity, seconds)) body.SetVelocity(velocity, worldFromProp.Origin);
        }

        internal void Draw()
        {
            var state = State;
            if ((state.Flags & PropFlags.Moved) != 0)
            {
                var local = transform.LocalFor(state.WorldFromProp.ToAffine() * bodyFromProp.Inverse);
                transform.localPosition = local.Position.ToUnity();
                transform.localRotation = local.Rotation.ToUnity();
            }
            parts.Draw(World, Key, transform, bodyFromProp);
        }

        /// <summary>After the events. A selection that the runtime could not take up is the toolkit's again.</summary>
        internal void CheckHolder()
        {
            if (body.IsTakenOver && State.Holder < 0) body.GiveBack(null);
            body.FollowToolkit();
        }

        internal void OnGrab(GripwrightHand hand)
        {
            if (movesProp) body?.TakeOver();
            Grabbed?.Invoke(hand);
        }

        internal void OnRelease(GripwrightHand hand, Velocity? velocity)
        {
            if (body != null && hand != null && hand.Held != this)
            {
                // The hand was torn off, or passed the prop on, and the toolkit must follow.
                foreach (var interactor in new List<IXRSelectInteractor>(selectors.Keys))
                    if (selectors.ContainsKey(interactor) && selectors[interactor] == hand && interactable.interactionManager != null)
                    {
                        body.MuteToolkitThrow();
                        interactable.interactionManager.SelectExit(interactor, (IXRSelectInteractable)interactable);
                    }
            }
            if (body != null && State.Holder < 0) body.GiveBack(velocity, transform.WorldFromNode() * bodyFromProp.Origin);
            Released?.Invoke(hand, velocity);
        }

        internal void OnDetent(int part, int detent) => DetentReached?.Invoke(parts.Names[part], detent);

        bool Load()
        {
            if (loaded == grips) return true;
            try
            {
                prop = JsonUtility.FromJson<PropData>(grips.text);
            }
            catch (ArgumentException)
            {
                prop = null;
            }
            loaded = prop?.format == PropData.Format && prop.version == PropData.Version ? grips : null;
            return loaded != null;
        }

#if UNITY_EDITOR
        void OnValidate()
        {
            loaded = null;
            if (Application.isPlaying || grips == null || (Load() && binding.IsCurrent(prop, transform))) return;
            if (Load() && binding.Bind(prop, transform)) UnityEditor.EditorUtility.SetDirty(this);
            WarnOfProblems();
        }
#endif

        void WarnOfProblems()
        {
            foreach (var problem in Problems()) Warn(problem);
        }

        void Warn(string cause) => Debug.LogWarning($"Gripwright Grab on '{name}': {cause}.", this);
    }
}
