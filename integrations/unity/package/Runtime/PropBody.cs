using UnityEngine;
using UnityEngine.XR.Interaction.Toolkit;
#if GRIPWRIGHT_XRI_3
using UnityEngine.XR.Interaction.Toolkit.Interactables;
#endif

namespace Gripwright
{
    /// <summary>
    /// A prop's Rigidbody, which the runtime moves in the toolkit's place while a hand holds it. At all other
    /// times the interactable is as its author set it, so sockets work as usual.
    /// </summary>
    sealed class PropBody
    {
        readonly XRGrabInteractable interactable;
        readonly Rigidbody rigidbody;
        bool? isLoose;
        bool trackedPosition, trackedRotation;
        /// <summary>Its own settings, where the toolkit has not taken them over: in another player's hand, say.</summary>
        bool? wasKinematic;
        bool usedGravity, isThrowMuted;

        public bool IsPhysical { get; private set; }
        public bool IsTakenOver { get; private set; }

        public PropBody(XRBaseInteractable owner)
        {
            interactable = owner as XRGrabInteractable;
            owner.TryGetComponent(out rigidbody);
        }

        Vector3 LinearVelocity
        {
#if UNITY_6000_0_OR_NEWER
            get { return rigidbody.linearVelocity; }
            set { rigidbody.linearVelocity = value; }
#else
            get { return rigidbody.velocity; }
            set { rigidbody.velocity = value; }
#endif
        }

        /// <summary>Where the physics has it, which an interpolated transform is not.</summary>
        public Affine WorldFromBody =>
            new Trs(rigidbody.position.ToVec(), rigidbody.rotation.ToQuat(), rigidbody.transform.lossyScale.ToVec()).Matrix;

        /// <summary>Says whether that is a change.</summary>
        public bool SetMode(bool loose)
        {
            var physical = loose && rigidbody != null && interactable.movementType == XRBaseInteractable.MovementType.VelocityTracking;
            var changes = loose != isLoose || physical != IsPhysical;
            isLoose = loose;
            IsPhysical = physical;
            return changes;
        }

        public PropMass Mass(Affine bodyFromProp, PropMass listed) => new PropMass
        {
            Kilograms = System.Math.Max(rigidbody.mass, 1e-6f),
            Centre = ((WorldFromBody * bodyFromProp).Inverse * rigidbody.worldCenterOfMass.ToVec()).ToUnity(),
            Radius = listed.Kilograms > 0 ? listed.Radius : 0.1f,
        };

        public Velocity VelocityAt(Vec point) => new Velocity
        {
            Linear = (LinearVelocity.ToVec() + rigidbody.angularVelocity.ToVec().Cross(point - rigidbody.worldCenterOfMass.ToVec())).ToUnity(),
            Angular = rigidbody.angularVelocity,
        };

        public void SetVelocity(Velocity velocity, Vec point)
        {
            if (rigidbody.isKinematic) return;
            // The default of 7 radians a second is slower than a wrist.
            rigidbody.maxAngularVelocity = System.Math.Max(rigidbody.maxAngularVelocity, 50);
            LinearVelocity = (velocity.Linear.ToVec() + velocity.Angular.ToVec().Cross(rigidbody.worldCenterOfMass.ToVec() - point)).ToUnity();
            rigidbody.angularVelocity = velocity.Angular;
        }

        public void TakeOver()
        {
            if (IsTakenOver || interactable == null) return;
            IsTakenOver = true;
            trackedPosition = interactable.trackPosition;
            trackedRotation = interactable.trackRotation;
            interactable.trackPosition = interactable.trackRotation = false;
            FollowToolkit();
        }

        /// <summary>
        /// While it is selected the toolkit has the Rigidbody's settings, and afterwards puts back what it found, which
        /// may have been ours. So its own are kept until neither has it.
        /// </summary>
        public void FollowToolkit()
        {
            if (interactable == null || interactable.isSelected || rigidbody == null) return;
            if (IsTakenOver && wasKinematic == null)
            {
                wasKinematic = rigidbody.isKinematic;
                usedGravity = rigidbody.useGravity;
                rigidbody.isKinematic = !IsPhysical;
                rigidbody.useGravity = false;
            }
            else if (!IsTakenOver && wasKinematic != null)
            {
                rigidbody.isKinematic = wasKinematic.Value;
                rigidbody.useGravity = usedGravity;
                wasKinematic = null;
            }
        }

        /// <summary>For a selection that is ended after the toolkit's turn in this frame. It would throw in the next.</summary>
        public void MuteToolkitThrow()
        {
            if (interactable == null || !interactable.throwOnDetach) return;
            interactable.throwOnDetach = false;
            isThrowMuted = true;
        }

        public void UnmuteToolkitThrow()
        {
            if (isThrowMuted && interactable != null) interactable.throwOnDetach = true;
            isThrowMuted = false;
        }

        /// <summary>Moves it with a player who has teleported or made a snap turn.</summary>
        public void Carry(Affine motion)
        {
            if (!IsPhysical || !IsTakenOver) return;
            var place = (motion * WorldFromBody).ToPose();
            rigidbody.transform.SetPositionAndRotation(place.position, place.rotation);
            rigidbody.position = place.position;
            rigidbody.rotation = place.rotation;
        }

        /// <summary>
        /// The toolkit has thrown it earlier in this frame, by its own target. The runtime's throw, which is that
        /// of <paramref name="origin"/>, replaces that.
        /// </summary>
        public void GiveBack(Velocity? thrown, Vec origin = default(Vec))
        {
            if (!IsTakenOver || interactable == null) return;
            IsTakenOver = false;
            interactable.trackPosition = trackedPosition;
            interactable.trackRotation = trackedRotation;
            if (rigidbody == null) return;
            FollowToolkit();
            if (interactable.isSelected || !(interactable.throwOnDetach || isThrowMuted)) return;
            var velocity = thrown ?? new Velocity();
            velocity.Linear = (velocity.Linear.ToVec() * interactable.throwVelocityScale).ToUnity();
            velocity.Angular = (velocity.Angular.ToVec() * interactable.throwAngularVelocityScale).ToUnity();
            SetVelocity(velocity, origin);
        }
    }
}
