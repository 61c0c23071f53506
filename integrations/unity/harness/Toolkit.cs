// Stand-ins for as much of the XR Interaction Toolkit as the package uses. Version 3 moved the
// interactors and interactables into namespaces of their own.

using System.Collections.Generic;
using UnityEngine.Events;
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

    public class XRInteractionManager : MonoBehaviour
    {
        public virtual void SelectExit(IXRSelectInteractor interactor, IXRSelectInteractable interactable)
        {
            var selected = (XRBaseInteractable)interactable;
            if (!selected.interactorsSelecting.Remove(interactor)) return;
            if (!selected.isSelected) (selected as XRGrabInteractable)?.Drop();
            selected.selectExited.Invoke(new SelectExitEventArgs { interactorObject = interactor });
        }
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
    public interface IXRSelectInteractable { }

    public abstract class XRBaseInteractable : MonoBehaviour, IXRSelectInteractable
    {
        public enum MovementType { VelocityTracking, Kinematic, Instantaneous }

        public XRInteractionManager interactionManager { get; set; } = new XRInteractionManager();
        public SelectEnterEvent selectEntered { get; set; } = new SelectEnterEvent();
        public SelectExitEvent selectExited { get; set; } = new SelectExitEvent();
        public List<IXRSelectInteractor> interactorsSelecting { get; } = new List<IXRSelectInteractor>();
        public bool isSelected => interactorsSelecting.Count > 0;
    }

    public class XRGrabInteractable : XRBaseInteractable
    {
        public MovementType movementType { get; set; } = MovementType.Instantaneous;
        public bool trackPosition { get; set; } = true;
        public bool trackRotation { get; set; } = true;
        public bool throwOnDetach { get; set; } = true;
        public float throwVelocityScale { get; set; } = 1;
        public float throwAngularVelocityScale { get; set; } = 1;

        bool wasKinematic, usedGravity;

        /// <summary>The first selection takes the Rigidbody's settings over, and the end of the last puts them back.</summary>
        internal void Grab()
        {
            Rigidbody body;
            if (!TryGetComponent(out body)) return;
            wasKinematic = body.isKinematic;
            usedGravity = body.useGravity;
            body.isKinematic = movementType != MovementType.VelocityTracking;
            body.useGravity = false;
        }

        internal void Drop()
        {
            Rigidbody body;
            if (!TryGetComponent(out body)) return;
            body.isKinematic = wasKinematic;
            body.useGravity = usedGravity;
        }
    }
}
