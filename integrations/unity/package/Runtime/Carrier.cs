using System;
using UnityEngine;
using UnityEngine.XR.Interaction.Toolkit;
using UnityEngine.XR.Interaction.Toolkit.Transformers;
#if GRIPWRIGHT_XRI_3
using UnityEngine.XR.Interaction.Toolkit.Interactables;
#endif

namespace Gripwright
{
    /// <summary>
    /// Brings a prop to a hand. It is the interactable's last grab transformer while a hand holds it
    /// and is absent otherwise, so sockets still use the attach transform. An attach transform could
    /// not do this: the toolkit reads it before any select event, and eases by a curve of its own.
    /// </summary>
    sealed class Carrier : IXRGrabTransformer
    {
        readonly XRGrabInteractable interactable;
        readonly float attachEaseInTime;
        readonly Transform hand;
        readonly Grasp grasp;

        /// <param name="aim">What follows the controller's aim pose, or null to turn nothing.</param>
        public Carrier(XRGrabInteractable interactable, Transform hand, Grasp grasp, Transform aim)
        {
            this.interactable = interactable;
            this.hand = hand;
            this.grasp = grasp;
            grasp.Begin(interactable.transform.WorldFromBody(), aim == null ? null : AxesOf(aim), Time.unscaledTimeAsDouble);
            attachEaseInTime = interactable.attachEaseInTime;
            interactable.attachEaseInTime = 0;
            interactable.AddSingleGrabTransformer(this);
            interactable.AddMultipleGrabTransformer(this);
        }

        /// <summary>The last axes outlast a transform that is destroyed.</summary>
        static Func<Quat> AxesOf(Transform aim)
        {
            var rotation = Quat.Identity;
            return () =>
            {
                if (aim != null) rotation = aim.rotation.ToQuat();
                return Quat.FromAxes(rotation * new Vec(0, 0, 1), rotation * new Vec(0, 1, 0));
            };
        }

        public void Remove()
        {
            if (hand != null) grasp.End(Time.unscaledTimeAsDouble);
            if (interactable == null) return;
            interactable.attachEaseInTime = attachEaseInTime;
            interactable.RemoveSingleGrabTransformer(this);
            interactable.RemoveMultipleGrabTransformer(this);
        }

        public bool canProcess => hand != null;

        public void Process(XRGrabInteractable grabInteractable, XRInteractionUpdateOrder.UpdatePhase updatePhase, ref Pose targetPose, ref Vector3 localScale)
        {
            var worldFromBody = grasp.WorldFromBody(Time.unscaledTimeAsDouble);
            // A hand that is scaled to nothing has no axes.
            if (worldFromBody.Matrix.IsInvertible)
                targetPose = new Pose(worldFromBody.Position.ToUnity(), worldFromBody.Rotation.ToUnity());
        }

        public void OnLink(XRGrabInteractable grabInteractable) { }
        public void OnGrab(XRGrabInteractable grabInteractable) { }
        public void OnGrabCountChanged(XRGrabInteractable grabInteractable, Pose targetPose, Vector3 localScale) { }
        public void OnUnlink(XRGrabInteractable grabInteractable) { }
    }
}
