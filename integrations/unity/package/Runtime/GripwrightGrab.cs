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
    /// Put it on a prop, beside its interactable. On select, the interactor's hand takes the prop's
    /// nearest grip and the prop comes to the hand. On release, the hand returns to its own pose.
    /// </summary>
    [AddComponentMenu("XR/Gripwright Grab")]
    [DisallowMultipleComponent]
    public sealed class GripwrightGrab : MonoBehaviour
    {
        [Tooltip("This prop's file in the export's Props folder.")]
        public TextAsset grips;

        [Tooltip("Brings the prop to the hand. Turn it off to pose only the fingers, as on a lever or a wheel.")]
        public bool movesProp = true;

        [Tooltip("Turns hand and prop until the grip's aim is the interactor's forward and up. Turn it off if your interactors do not follow the controller's aim pose.")]
        public bool followsAim = true;

        [SerializeField, HideInInspector] PropBinding binding = new PropBinding();

        sealed class Holder
        {
            public IXRSelectInteractor Interactor;
            public HandPlayer Player;
            public Grasp Grasp;
        }

        /// <summary>The first carries the prop.</summary>
        readonly List<Holder> holders = new List<Holder>();
        XRBaseInteractable interactable;
        Carrier carrier;
        [NonSerialized] TextAsset loaded;
        [NonSerialized] PropData prop;

        void OnEnable()
        {
            if (!TryGetComponent(out interactable))
            {
                Warn("it needs an interactable, such as XR Grab Interactable, on the same object");
                return;
            }
            interactable.selectEntered.AddListener(OnSelectEntered);
            interactable.selectExited.AddListener(OnSelectExited);
            if (grips != null && Load() && Array.Exists(prop.hands, hand => !hand.hasSkin)) FindHandsAtRest();
            foreach (var interactor in interactable.interactorsSelecting) Grab(interactor);
        }

        /// <summary>A hand with no skin can be recognised only before an Animator has moved it.</summary>
        void FindHandsAtRest()
        {
            foreach (var interactor in Resources.FindObjectsOfTypeAll<XRBaseInteractor>())
                if (interactor.gameObject.scene.IsValid() && !(interactor is XRSocketInteractor))
                    HandPlayer.Of(interactor.transform, null, prop.hands);
        }

        void OnDisable()
        {
            if (interactable != null)
            {
                interactable.selectEntered.RemoveListener(OnSelectEntered);
                interactable.selectExited.RemoveListener(OnSelectExited);
            }
            while (holders.Count > 0) Release(holders.Count - 1);
        }

        void OnSelectEntered(SelectEnterEventArgs args) => Grab(args.interactorObject);

        void OnSelectExited(SelectExitEventArgs args)
        {
            var index = holders.FindIndex(holder => holder.Interactor == args.interactorObject);
            if (index >= 0) Release(index);
        }

        void Grab(IXRSelectInteractor interactor)
        {
            if (interactor is XRSocketInteractor || !Load() || !(binding.IsBound || Bind())) return;
            var player = HandPlayer.Of(interactor.transform, SideOf(interactor), prop.hands);
            if (player == null)
            {
                Warn($"no hand model near '{interactor.transform.name}' has the joints of a hand in '{grips.name}'");
                return;
            }
            var grasp = Grasp.Nearest(prop, player.Hand, binding.WorldFromFile, transform.WorldFromBody(), holders.Count > 0 ? holders[0].Grasp.Grip : null);
            if (grasp == null) return;
            player.Grab(grasp);
            holders.Add(new Holder { Interactor = interactor, Player = player, Grasp = grasp });
            Carry();
        }

        void Release(int index)
        {
            if (holders[index].Player != null) holders[index].Player.Release(holders[index].Grasp);
            holders.RemoveAt(index);
            if (index > 0) return;
            carrier?.Remove();
            carrier = null;
            Carry();
        }

        void Carry()
        {
            var grabbable = interactable as XRGrabInteractable;
            if (carrier == null && movesProp && grabbable != null && holders.Count > 0 && holders[0].Player != null)
                carrier = new Carrier(grabbable, holders[0].Player.transform, holders[0].Grasp, AimOf(holders[0]));
        }

        /// <summary>An interactor that hangs from the hand would turn with it.</summary>
        Transform AimOf(Holder holder)
        {
            var hand = holder.Player.Hand.Data.hasWrist ? holder.Player.transform : holder.Player.transform.parent;
            var interactor = holder.Interactor.transform;
            return followsAim && !interactor.IsChildOf(hand) ? interactor : null;
        }

        static string SideOf(IXRSelectInteractor interactor)
        {
#if GRIPWRIGHT_XRI_3
            if (interactor.handedness == InteractorHandedness.Left) return "left";
            if (interactor.handedness == InteractorHandedness.Right) return "right";
#endif
            return null;
        }

        bool Load()
        {
            if (grips == null)
            {
                Warn("give Grips a file from the export's Props folder");
                return false;
            }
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
            if (loaded == null) Warn($"'{grips.name}' is not a prop's file from this version of Gripwright");
            return loaded != null;
        }

        bool Bind()
        {
            if (!binding.Bind(prop, transform))
            {
                var advice = Application.isPlaying ? "; set Grips outside Play mode, or enable Read/Write on the model" : "";
                Warn($"no mesh here has the shape of the prop '{prop.name}'{advice}");
                return false;
            }
            var size = binding.WorldFromFile.Scale / prop.scale;
            if (Math.Abs(size - 1) > 0.02)
                Warn(FormattableString.Invariant($"the grips were made for another size; scale the prop by {1 / size:G4} to match them"));
            return true;
        }

#if UNITY_EDITOR
        void OnValidate()
        {
            loaded = null;
            if (Application.isPlaying || grips == null || !Load() || binding.IsCurrent(prop, transform)) return;
            if (Bind()) UnityEditor.EditorUtility.SetDirty(this);
        }
#endif

        void Warn(string cause) => Debug.LogWarning($"Gripwright Grab on '{name}': {cause}.", this);
    }
}
