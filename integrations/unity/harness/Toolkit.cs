// Stand-ins for as much of the XR Interaction Toolkit as the package uses. Version 3 moved the
// interactors and interactables into namespaces of their own.

using System.Collections.Generic;
using UnityEngine.Events;
using UnityEngine.XR.Interaction.Toolkit.Transformers;
#if GRIPWRIGHT_XRI_3
using UnityEngine.XR.Interaction.Toolkit.Interactables;
using UnityEngine.XR.Interaction.Toolkit.Interactors;
#endif

namespace UnityEngine.XR.Interaction.Toolkit
{
    public class SelectEnterEventArgs { public IXRSelectInteractor interactorObject { get; set; } }
    public class SelectExitEventArgs { public IXRSelectInteractor interactorObject { get; set; } }
    public sealed class SelectEnterEvent : UnityEvent<SelectEnterEventArgs> { }
    public sealed class SelectExitEvent : UnityEvent<SelectExitEventArgs> { }

    public static class XRInteractionUpdateOrder
    {
        public enum UpdatePhase { Fixed, Dynamic, Late, OnBeforeRender }
    }
}

namespace UnityEngine.XR.Interaction.Toolkit.Transformers
{
    public interface IXRGrabTransformer
    {
        bool canProcess { get; }
        void OnLink(XRGrabInteractable grabInteractable);
        void OnGrab(XRGrabInteractable grabInteractable);
        void OnGrabCountChanged(XRGrabInteractable grabInteractable, Pose targetPose, Vector3 localScale);
        void Process(XRGrabInteractable grabInteractable, XRInteractionUpdateOrder.UpdatePhase updatePhase, ref Pose targetPose, ref Vector3 localScale);
        void OnUnlink(XRGrabInteractable grabInteractable);
    }
}

#if GRIPWRIGHT_XRI_3
namespace UnityEngine.XR.Interaction.Toolkit.Interactors
#else
namespace UnityEngine.XR.Interaction.Toolkit
#endif
{
#if GRIPWRIGHT_XRI_3
    public enum InteractorHandedness { None, Left, Right }
#endif

    public interface IXRSelectInteractor
    {
        Transform transform { get; }
#if GRIPWRIGHT_XRI_3
        InteractorHandedness handedness { get; }
#endif
    }

    public class XRBaseInteractor : MonoBehaviour, IXRSelectInteractor
    {
#if GRIPWRIGHT_XRI_3
        public InteractorHandedness handedness { get; set; }
#endif
    }

    public class XRSocketInteractor : XRBaseInteractor { }
}

#if GRIPWRIGHT_XRI_3
namespace UnityEngine.XR.Interaction.Toolkit.Interactables
#else
namespace UnityEngine.XR.Interaction.Toolkit
#endif
{
    public abstract class XRBaseInteractable : MonoBehaviour
    {
        public SelectEnterEvent selectEntered { get; set; } = new SelectEnterEvent();
        public SelectExitEvent selectExited { get; set; } = new SelectExitEvent();
        public List<IXRSelectInteractor> interactorsSelecting { get; } = new List<IXRSelectInteractor>();
    }

    public class XRGrabInteractable : XRBaseInteractable
    {
        internal readonly List<IXRGrabTransformer> Single = new List<IXRGrabTransformer>(), Multiple = new List<IXRGrabTransformer>();

        public float attachEaseInTime { get; set; } = 0.15f;
        public void AddSingleGrabTransformer(IXRGrabTransformer transformer) => Single.Add(transformer);
        public void AddMultipleGrabTransformer(IXRGrabTransformer transformer) => Multiple.Add(transformer);
        public bool RemoveSingleGrabTransformer(IXRGrabTransformer transformer) => Single.Remove(transformer);
        public bool RemoveMultipleGrabTransformer(IXRGrabTransformer transformer) => Multiple.Remove(transformer);

        /// <summary>As the instantaneous movement type does it, without the toolkit's own transformer.</summary>
        internal void Process()
        {
            var pose = new Pose(transform.position, transform.rotation);
            var scale = transform.localScale;
            foreach (var transformer in interactorsSelecting.Count > 1 ? Multiple : Single)
                if (transformer.canProcess)
                    transformer.Process(this, XRInteractionUpdateOrder.UpdatePhase.Dynamic, ref pose, ref scale);
            transform.localPosition = pose.position;
            transform.localRotation = pose.rotation;
        }
    }
}
