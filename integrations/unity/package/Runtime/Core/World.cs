using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using UnityEngine;

namespace Gripwright
{
    /// <summary>The runtime refused a call.</summary>
    public sealed class GripwrightException : Exception
    {
        public GripwrightException(string message) : base(message) { }
    }

    /// <summary>
    /// The runtime's C API, in Unity's axes. Arguments and results pass through one buffer in its memory, so
    /// what is called in each frame makes no garbage.
    /// </summary>
    sealed unsafe class World
    {
        const int UnityAxes = 1;
        public const int Joints = 26, MaxParts = 16, MaxLayers = 8, MaxCapsules = 19, MaxPacket = 1024;

        readonly Native native = new Native();
        readonly int world;
        int buffer, capacity;

        public World()
        {
            world = native.gw_world_new(UnityAxes, 1);
            Reserve(65536);
        }

        byte* Buffer => native.Memory + buffer;

        void Reserve(int bytes)
        {
            if (bytes <= capacity) return;
            var larger = native.gw_alloc(bytes);
            if (larger == 0) throw new OutOfMemoryException();
            native.gw_free(buffer, capacity);
            buffer = larger;
            capacity = bytes;
        }

        int Checked(int result) => result >= 0 ? result : throw new GripwrightException(Text(native.gw_error(world, buffer, capacity)));

        string Text(int length) => Encoding.UTF8.GetString(Buffer, Math.Min(length, capacity - 1));

        /// <summary>Writes a text at an offset in the buffer, and gives its address.</summary>
        int Put(string text, int offset = 0)
        {
            text = text ?? "";
            Reserve(offset + 3 * text.Length + 1);
            fixed (char* letters = text)
                Buffer[offset + Encoding.UTF8.GetBytes(letters, text.Length, Buffer + offset, capacity - offset)] = 0;
            return buffer + offset;
        }

        int Put(byte[] bytes, int start, int count)
        {
            Reserve(count);
            Marshal.Copy(bytes, start, (IntPtr)Buffer, count);
            return buffer;
        }

        int Put(Pose? pose)
        {
            if (pose == null) return 0;
            *(Pose*)Buffer = pose.Value;
            return buffer;
        }

        public void LoadPack(byte[] bytes) => Checked(native.gw_load_pack(world, Put(bytes, 0, bytes.Length), bytes.Length));
        public void AddPack(byte[] bytes) => Checked(native.gw_add_pack(world, Put(bytes, 0, bytes.Length), bytes.Length));

        /// <summary>Null past the end of the list.</summary>
        public string Name(NameList list, int owner, int index)
        {
            var length = native.gw_name(world, (int)list, owner, index, buffer, capacity);
            return length < 0 ? null : Text(length);
        }

        public void Update(float seconds, List<GrabEvent> events)
        {
            Reserve(Checked(native.gw_update(world, seconds)) * sizeof(GrabEvent));
            var count = Checked(native.gw_events(world, buffer, capacity / sizeof(GrabEvent)));
            events.Clear();
            for (var index = 0; index < count; index++) events.Add(((GrabEvent*)Buffer)[index]);
        }

        public void AddProp(int key, int id) => Checked(native.gw_add_prop(world, key, 0, id));
        public void RemoveProp(int key) => Checked(native.gw_remove_prop(world, key));
        public void SetOption(int key, PropFlags option, bool isOn) => Checked(native.gw_set_prop_option(world, key, (int)option, isOn ? 1 : 0));
        public void SetPart(int key, string node, float value, float second) => Checked(native.gw_set_part(world, key, Put(node), value, second));
        public bool TakeAway(int key) => native.gw_take_away(world, key) > 0;

        public void Place(int key, Matrix4x4 worldFromProp)
        {
            *(Matrix4x4*)Buffer = worldFromProp;
            Checked(native.gw_place_prop(world, key, buffer));
        }

        public void SetMass(int key, PropMass mass)
        {
            *(PropMass*)Buffer = mass;
            Checked(native.gw_set_mass(world, key, buffer));
        }

        public void SetColliders(int key, List<ColliderData> colliders, List<Vector3> points)
        {
            var offset = colliders.Count * sizeof(ColliderData);
            Reserve(offset + points.Count * sizeof(Vector3));
            for (var index = 0; index < colliders.Count; index++) ((ColliderData*)Buffer)[index] = colliders[index];
            for (var index = 0; index < points.Count; index++) ((Vector3*)(Buffer + offset))[index] = points[index];
            Checked(native.gw_set_colliders(world, key, buffer, colliders.Count, buffer + offset, points.Count));
        }

        public PropState Prop(int key)
        {
            Checked(native.gw_prop_state(world, key, buffer));
            return *(PropState*)Buffer;
        }

        public int Parts(int key, PartState[] parts)
        {
            var count = Checked(native.gw_parts(world, key, buffer, parts.Length));
            for (var index = 0; index < count; index++) parts[index] = ((PartState*)Buffer)[index];
            return count;
        }

        public bool DriveProp(int key, ref Velocity velocity, float seconds)
        {
            *(Velocity*)Buffer = velocity;
            var isDriven = Checked(native.gw_drive_prop(world, key, buffer, seconds)) > 0;
            velocity = *(Velocity*)Buffer;
            return isDriven;
        }

        public bool DriveHand(int hand, ref Velocity velocity, float seconds)
        {
            *(Velocity*)Buffer = velocity;
            var isDriven = Checked(native.gw_drive_hand(world, hand, buffer, seconds)) > 0;
            velocity = *(Velocity*)Buffer;
            return isDriven;
        }

        /// <summary>A skin maps nodes to their inverse bind matrices.</summary>
        public void BindHand(int hand, string[] names, int[] parents, Matrix4x4[] matrices, IEnumerable<Dictionary<int, Matrix4x4>> skins)
        {
            var model = native.gw_model_new();
            try
            {
                for (var node = 0; node < names.Length; node++)
                {
                    var name = Put(names[node], sizeof(Matrix4x4));
                    *(Matrix4x4*)Buffer = matrices[node];
                    native.gw_model_add_node(model, name, parents[node], buffer);
                }
                foreach (var skin in skins)
                {
                    var offset = skin.Count * sizeof(Matrix4x4);
                    Reserve(offset + skin.Count * sizeof(int));
                    var index = 0;
                    foreach (var joint in skin)
                    {
                        ((Matrix4x4*)Buffer)[index] = joint.Value;
                        ((int*)(Buffer + offset))[index++] = joint.Key;
                    }
                    native.gw_model_add_skin(model, buffer + offset, buffer, skin.Count);
                }
                Reserve(sizeof(Matrix4x4) + names.Length * sizeof(BonePose));
                Checked(native.gw_bind_hand(world, hand, model, 0));
            }
            finally
            {
                native.gw_model_free(model);
            }
        }

        public void RemoveHand(int hand) => Checked(native.gw_remove_hand(world, hand));
        public void Grab(int hand, int key, string grip, float seconds) => Checked(native.gw_grab(world, hand, key, Put(grip), seconds));
        public void Release(int hand) => Checked(native.gw_release(world, hand));
        public void PlayPose(int hand, string pose, float seconds) => Checked(native.gw_play_pose(world, hand, Put(pose), seconds));
        public bool SetLayer(int hand, string layer, float value) => native.gw_set_layer(world, hand, Put(layer), value) >= 0;
        public void SetTracking(int hand, float weight, bool wrist, bool root) => Checked(native.gw_set_tracking(world, hand, weight, wrist ? 1 : 0, root ? 1 : 0));
        public void SetController(int hand, string profile) => Checked(native.gw_set_controller(world, hand, Put(profile)));
        public void SetStrength(int player, float force, float torque, float breakDistance) => Checked(native.gw_set_strength(world, player, force, torque, breakDistance));
        public void SetHandBody(int hand, Pose? worldFromPalm) => Checked(native.gw_set_hand_body(world, hand, Put(worldFromPalm)));

        public float Layer(int hand, int index) => index >= 0 && index < Checked(native.gw_layers(world, hand, buffer, MaxLayers)) ? ((float*)Buffer)[index] : 0;

        public void SetInput(int hand, HandInput input, Pose[] joints)
        {
            *(HandInput*)Buffer = input;
            for (var joint = 0; joints != null && joint < Joints; joint++) ((Pose*)(Buffer + sizeof(HandInput)))[joint] = joints[joint];
            Checked(native.gw_set_input(world, hand, buffer, joints == null ? 0 : buffer + sizeof(HandInput)));
        }

        public HandState Hand(int hand)
        {
            Checked(native.gw_hand_state(world, hand, buffer));
            return *(HandState*)Buffer;
        }

        /// <summary>Gives no bones if a ghost is asked for and there is none.</summary>
        public int HandPose(int hand, bool ofGhost, BonePose[] bones, out Matrix4x4 worldFromCarrier)
        {
            var count = Checked(native.gw_hand_pose(world, hand, ofGhost ? 1 : 0, buffer, buffer + sizeof(Matrix4x4), bones.Length));
            worldFromCarrier = *(Matrix4x4*)Buffer;
            for (var index = 0; index < count; index++) bones[index] = ((BonePose*)(Buffer + sizeof(Matrix4x4)))[index];
            return count;
        }

        public Pose Joint(int hand, int joint) => joint >= 0 && joint < Checked(native.gw_joints(world, hand, buffer, Joints)) ? ((Pose*)Buffer)[joint] : throw new ArgumentOutOfRangeException(nameof(joint));

        public void Capsules(int hand, List<HandCapsule> capsules)
        {
            var count = Checked(native.gw_capsules(world, hand, buffer, MaxCapsules));
            capsules.Clear();
            for (var index = 0; index < count; index++) capsules.Add(((HandCapsule*)Buffer)[index]);
        }

        public int WritePacket(int player, Pose? head, byte[] packet)
        {
            var length = Checked(native.gw_write_packet(world, player, Put(head), buffer + sizeof(Pose), packet.Length));
            Marshal.Copy((IntPtr)(Buffer + sizeof(Pose)), packet, 0, length);
            return length;
        }

        public bool ReadPacket(int player, ArraySegment<byte> packet) =>
            packet.Count <= MaxPacket && native.gw_read_packet(world, player, Put(packet.Array, packet.Offset, packet.Count), packet.Count) >= 0;

        public Pose? Head(int player) => native.gw_head(world, player, buffer) > 0 ? *(Pose*)Buffer : (Pose?)null;

        public uint Fingerprint() => Checked(native.gw_fingerprint(world, buffer)) > 0 ? *(uint*)Buffer : 0;
    }
}
