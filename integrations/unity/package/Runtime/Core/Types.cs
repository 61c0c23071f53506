// The plain data of the runtime's C API, field for field. gripwright.h says what each means.

using System;
using UnityEngine;

// The fields are written by the runtime.
#pragma warning disable 649

namespace Gripwright
{
    [Flags]
    public enum InputFlags
    {
        None = 0, HasGrip = 1, HasAim = 2, HasControls = 4, ThumbTouch = 8, TriggerTouch = 16, Primary = 32, Secondary = 64, GameDecides = 128,
    }

    /// <summary>A controller, with OpenXR's poses in the world.</summary>
    public struct HandInput
    {
        public InputFlags Flags;
        public Pose Grip, Aim;
        public float Squeeze, Trigger;
        internal int Selection;
    }

    /// <summary>Of an origin, and not of a centre of mass.</summary>
    public struct Velocity
    {
        public Vector3 Linear, Angular;
    }

    [Flags]
    public enum PropFlags { None = 0, Fixed = 1, Physical = 2, GrabsAnywhere = 4, FollowsAim = 8, Moved = 16, Driven = 32 }

    public struct PropMass
    {
        public float Kilograms;
        public Vector3 Centre;
        public float Radius;
    }

    public struct PropState
    {
        public PropFlags Flags;
        public int Holder, PartCount;
        public float Scale;
        public PropMass Mass;
        public Matrix4x4 WorldFromProp, Target;
    }

    public struct PartState
    {
        public float Value;
        public Vector2 Lean;
        public int Detent, Parent;
        public Matrix4x4 PropFromRest;
    }

    public struct HandState
    {
        public int Flags, Carrier, BoneCount, Held, Grip, Choice, ChoiceGrip;
        public Vector3 ChoicePoint;
        public float ChoiceNearness;
        public Vector3 AimForward, AimUp;
        public Pose Target;
        public Matrix4x4 GripFromCarrier;
    }

    /// <summary>In the frame of the palm.</summary>
    public struct HandCapsule
    {
        public int Joint;
        public Vector3 From, To;
        public float Radius;
    }

    enum ColliderKind { Sphere, Capsule, Box, ConvexHull }

    struct ColliderData
    {
        public ColliderKind Kind;
        public Pose Pose;
        public Vector3 HalfSize;
        public float Radius;
        public int PointCount;
    }

    struct BonePose
    {
        public int Node;
        public Pose Pose;
        public Vector3 Scale;
    }

    enum EventKind { Grab, Release, Throw, Detent }

    struct GrabEvent
    {
        public EventKind Kind;
        public int Hand, Prop, Id, Detent;
        public Velocity Velocity;
    }

    enum NameList { Props, Rigs, Poses, Grips, Parts, Layers, GripById }
}
