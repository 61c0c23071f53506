// Stand-ins for Unity's physics, its XR input, XR Hands and its editor.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Rigidbody : Component
    {
        public Vector3 position { get { return transform.position; } set { transform.SetPositionAndRotation(value, rotation); } }
        public Quaternion rotation { get { return transform.rotation; } set { transform.SetPositionAndRotation(position, value); } }
        public Vector3 worldCenterOfMass => transform.position;
#if UNITY_6000_0_OR_NEWER
        public Vector3 linearVelocity { get { return Velocity; } set { Velocity = value; } }
#else
        public Vector3 velocity { get { return Velocity; } set { Velocity = value; } }
#endif
        internal Vector3 Velocity;
        public Vector3 angularVelocity { get; set; }
        public float maxAngularVelocity { get; set; }
        public float mass { get; set; } = 1;
        public bool isKinematic { get; set; }
        public bool useGravity { get; set; } = true;
    }

    public class Collider : Component
    {
        public bool enabled { get; set; } = true;
        public bool isTrigger { get; set; }
    }

    public class SphereCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
        public float height { get; set; }
        public int direction { get; set; } = 1;
    }

    public class BoxCollider : Collider
    {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; }
    }

    public class MeshCollider : Collider { public Mesh sharedMesh { get; set; } }

    public sealed class Camera : Component { public static Camera main => null; }

    public static class SubsystemManager
    {
        internal static object Running;

        public static void GetSubsystems<T>(List<T> subsystems)
        {
            subsystems.Clear();
            if (Running is T) subsystems.Add((T)Running);
        }
    }
}

namespace UnityEngine.XR
{
    public enum XRNode { LeftHand = 4, RightHand = 5 }

    public struct InputFeatureUsage<T>
    {
        public InputFeatureUsage(string usageName) { name = usageName; }
        public string name { get; set; }
    }

    public static class CommonUsages
    {
        public static InputFeatureUsage<bool> isTracked = new InputFeatureUsage<bool>("IsTracked"),
            primaryButton = new InputFeatureUsage<bool>("PrimaryButton"), secondaryButton = new InputFeatureUsage<bool>("SecondaryButton"),
            primaryTouch = new InputFeatureUsage<bool>("PrimaryTouch"), secondaryTouch = new InputFeatureUsage<bool>("SecondaryTouch"),
            primary2DAxisTouch = new InputFeatureUsage<bool>("Primary2DAxisTouch");
        public static InputFeatureUsage<float> grip = new InputFeatureUsage<float>("Grip"), trigger = new InputFeatureUsage<float>("Trigger");
        public static InputFeatureUsage<Vector3> devicePosition = new InputFeatureUsage<Vector3>("DevicePosition");
        public static InputFeatureUsage<Quaternion> deviceRotation = new InputFeatureUsage<Quaternion>("DeviceRotation");
    }

    public struct InputDevice
    {
        internal Dictionary<string, object> Features;

        public bool isValid => Features != null;
        public bool TryGetFeatureValue(InputFeatureUsage<bool> usage, out bool value) => Read(usage.name, out value);
        public bool TryGetFeatureValue(InputFeatureUsage<float> usage, out float value) => Read(usage.name, out value);
        public bool TryGetFeatureValue(InputFeatureUsage<Vector3> usage, out Vector3 value) => Read(usage.name, out value);
        public bool TryGetFeatureValue(InputFeatureUsage<Quaternion> usage, out Quaternion value) => Read(usage.name, out value);

        bool Read<T>(string name, out T value)
        {
            var isThere = Features.ContainsKey(name);
            value = isThere ? (T)Features[name] : default(T);
            return isThere;
        }
    }

    public class InputDevices
    {
        internal static readonly InputDevice[] Hands = new InputDevice[2];
        public static InputDevice GetDeviceAtXRNode(XRNode node) => Hands[node - XRNode.LeftHand];
    }
}

namespace UnityEngine.XR.Hands
{
    public enum XRHandJointID { Invalid, Wrist, Palm }

    public static class XRHandJointIDUtility { public static XRHandJointID FromIndex(int index) => (XRHandJointID)(index + 1); }

    public struct XRHandJoint
    {
        internal Pose Place;

        public bool TryGetPose(out Pose pose)
        {
            pose = Place;
            return true;
        }
    }

    public struct XRHand
    {
        /// <summary>In OpenXR's order.</summary>
        internal Pose[] Joints;

        public bool isTracked => Joints != null;
        public XRHandJoint GetJoint(XRHandJointID id) => new XRHandJoint { Place = Joints[id == XRHandJointID.Wrist ? 1 : id == XRHandJointID.Palm ? 0 : (int)id - 1] };
    }

    public class XRHandSubsystem
    {
        internal readonly XRHand[] Hands = new XRHand[2];

        public bool running => true;
        public XRHand leftHand => Hands[0];
        public XRHand rightHand => Hands[1];
    }
}

namespace UnityEditor
{
    public static class EditorUtility
    {
        internal static readonly HashSet<UnityEngine.Object> Dirty = new HashSet<UnityEngine.Object>();
        public static void SetDirty(UnityEngine.Object target) => Dirty.Add(target);
    }

    public enum MessageType { None, Info, Warning, Error }
    public sealed class CustomEditor : Attribute { public CustomEditor(Type inspectedType) { } }
    public sealed class CanEditMultipleObjects : Attribute { }
    public sealed class EditorGUILayout { public static void HelpBox(string message, MessageType type) { } }

    public class Editor
    {
        public UnityEngine.Object target { get; set; }
        public bool DrawDefaultInspector() => false;
        public virtual void OnInspectorGUI() { }
    }
}
