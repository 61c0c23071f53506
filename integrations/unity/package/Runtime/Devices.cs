using UnityEngine;
using UnityEngine.XR;
#if GRIPWRIGHT_XR_HANDS
using System.Collections.Generic;
using UnityEngine.XR.Hands;
#endif

namespace Gripwright
{
    /// <summary>Reads a controller or a tracked hand. Poses come out in the world.</summary>
    static class Devices
    {
        // The names that Unity's OpenXR plug-in gives them.
        static readonly InputFeatureUsage<Vector3> AimPosition = new InputFeatureUsage<Vector3>("PointerPosition");
        static readonly InputFeatureUsage<Quaternion> AimRotation = new InputFeatureUsage<Quaternion>("PointerRotation");
        static readonly InputFeatureUsage<bool> TriggerTouch = new InputFeatureUsage<bool>("TriggerTouch");

        /// <summary>With no <paramref name="trackingSpace"/>, that is the world.</summary>
        public static HandInput Controller(Side side, Transform trackingSpace)
        {
            var device = InputDevices.GetDeviceAtXRNode(side == Side.Left ? XRNode.LeftHand : XRNode.RightHand);
            var input = new HandInput();
            if (!device.isValid) return input;
            if (IsOn(device, CommonUsages.isTracked))
            {
                if (Read(device, CommonUsages.devicePosition, CommonUsages.deviceRotation, trackingSpace, out input.Grip)) input.Flags |= InputFlags.HasGrip;
                if (Read(device, AimPosition, AimRotation, trackingSpace, out input.Aim)) input.Flags |= InputFlags.HasAim;
            }
            if (device.TryGetFeatureValue(CommonUsages.grip, out input.Squeeze)) input.Flags |= InputFlags.HasControls;
            device.TryGetFeatureValue(CommonUsages.trigger, out input.Trigger);
            if (IsOn(device, CommonUsages.primaryTouch) || IsOn(device, CommonUsages.secondaryTouch) || IsOn(device, CommonUsages.primary2DAxisTouch))
                input.Flags |= InputFlags.ThumbTouch;
            if (IsOn(device, TriggerTouch)) input.Flags |= InputFlags.TriggerTouch;
            if (IsOn(device, CommonUsages.primaryButton)) input.Flags |= InputFlags.Primary;
            if (IsOn(device, CommonUsages.secondaryButton)) input.Flags |= InputFlags.Secondary;
            return input;
        }

        /// <summary>A Touch controller that points as this transform does.</summary>
        public static HandInput Simulated(Transform aim, bool squeezes)
        {
            var pitchUp = new Quat(new Vec(-0.5, 0, 0), System.Math.Sqrt(0.75));
            var rotation = aim.rotation.ToQuat() * pitchUp;
            return new HandInput
            {
                Flags = InputFlags.HasGrip | InputFlags.HasAim | InputFlags.HasControls,
                Aim = new Pose(aim.position, aim.rotation),
                Grip = new Pose((aim.position.ToVec() - rotation * new Vec(0, -0.0673, 0.0735)).ToUnity(), rotation.ToUnity()),
                Squeeze = squeezes ? 1 : 0,
            };
        }

        static bool IsOn(InputDevice device, InputFeatureUsage<bool> usage)
        {
            bool value;
            return device.TryGetFeatureValue(usage, out value) && value;
        }

        static bool Read(InputDevice device, InputFeatureUsage<Vector3> position, InputFeatureUsage<Quaternion> rotation, Transform space, out Pose pose)
        {
            pose = new Pose();
            if (!device.TryGetFeatureValue(position, out pose.position) || !device.TryGetFeatureValue(rotation, out pose.rotation)) return false;
            pose = InWorld(pose, space);
            return true;
        }

        static Pose InWorld(Pose pose, Transform space) =>
            space == null ? pose : new Pose((space.WorldFromNode() * pose.position.ToVec()).ToUnity(), space.rotation * pose.rotation);

#if GRIPWRIGHT_XR_HANDS
        static readonly List<XRHandSubsystem> Subsystems = new List<XRHandSubsystem>();

        /// <summary>Says whether the hand is tracked.</summary>
        public static bool TrackedHand(Side side, Transform trackingSpace, Pose[] joints)
        {
            SubsystemManager.GetSubsystems(Subsystems);
            foreach (var subsystem in Subsystems)
            {
                var hand = side == Side.Left ? subsystem.leftHand : subsystem.rightHand;
                if (!subsystem.running || !hand.isTracked) continue;
                // XR Hands has the wrist before the palm, which the runtime does not read.
                for (var joint = 1; joint < joints.Length; joint++)
                {
                    if (!hand.GetJoint(XRHandJointIDUtility.FromIndex(joint == 1 ? 0 : joint)).TryGetPose(out joints[joint])) return false;
                    joints[joint] = InWorld(joints[joint], trackingSpace);
                }
                joints[0] = joints[1];
                return true;
            }
            return false;
        }
#else
        public static bool TrackedHand(Side side, Transform trackingSpace, Pose[] joints) => false;
#endif
    }
}
