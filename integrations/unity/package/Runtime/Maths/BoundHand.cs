using System;
using System.Linq;

namespace Gripwright
{
    /// <summary>
    /// Moves a hand's fingers between grips and whatever else poses them. Shapes are blended along
    /// each finger in hand space, so the bones' own axes and hierarchy do not matter.
    /// </summary>
    sealed class BoundHand
    {
        public readonly HandData Data;
        public readonly WristTurn Turn;
        readonly Bone[] bones;
        readonly Bone carrier;
        readonly Affine carrierFromHand;
        readonly Affine[] handFromBind;

        /// <summary>Shapes, in the form of <see cref="HoldData.bones"/>.</summary>
        readonly Rigid[] start, goal, shape;
        /// <summary>From each bone's bind pose to its place, in hand space.</summary>
        readonly Rigid[] motions;
        /// <summary>What the game last set on each bone, and what replaced it.</summary>
        readonly Trs[] theirs, ours;

        GripData grip;
        Transition transition;
        bool isHolding, isPosed;

        public BoundHand(HandMatch match)
        {
            Data = match.Data;
            bones = (Bone[])match.Bones.Clone();
            carrier = Data.hasWrist ? bones[0] : bones[0].Parent;
            carrierFromHand = carrier.WorldFromBind.Inverse * match.BindFromHand;
            Turn = new WristTurn(carrier, carrierFromHand);
            // The wrist is the game's to move.
            if (Data.hasWrist) bones[0] = null;
            handFromBind = bones.Select(bone => bone == null ? Affine.Identity : match.BindFromHand.Inverse * bone.WorldFromBind).ToArray();
            start = new Rigid[bones.Length];
            goal = new Rigid[bones.Length];
            shape = new Rigid[bones.Length];
            motions = new Rigid[bones.Length];
            theirs = new Trs[bones.Length];
            ours = new Trs[bones.Length];
        }

        public Affine WorldFromHand => carrier.WorldFromBone * carrierFromHand;

        /// <summary>Whether a hold was exported for this hand.</summary>
        public bool Plays(PropData prop, HoldData hold)
        {
            var hand = prop.hands[hold.hand];
            return hand.rig == Data.rig && hand.side == Data.side && hold.bones.Length == 7 * bones.Length;
        }

        public void Grab(GripData taken, HoldData hold, double now)
        {
            if (!isPosed) Read(shape);
            for (var index = 0; index < bones.Length; index++)
            {
                var turn = new Quat(Vec.At(hold.bones, 7 * index + 3), hold.bones[7 * index + 6]);
                goal[index] = new Rigid(Vec.At(hold.bones, 7 * index), turn.Unit);
            }
            grip = taken;
            Begin(true, now);
        }

        public void Release(double now)
        {
            if (isHolding) Begin(false, now);
        }

        void Begin(bool holding, double now)
        {
            Array.Copy(shape, start, shape.Length);
            transition = new Transition(grip, now);
            isHolding = holding;
        }

        /// <summary>Call it once a frame, after the game has animated the hand. It allocates nothing.</summary>
        public void Update(double now)
        {
            Restore();
            var weight = transition.Weight(now);
            if ((!isHolding && weight >= 1 && !Turn.IsActive(now)) || !WorldFromHand.IsInvertible) return;
            if (!isHolding) Read(goal);
            for (var index = 0; index < bones.Length; index++)
                shape[index] = new Rigid(
                    start[index].Position.Lerp(goal[index].Position, weight),
                    start[index].Rotation.Nlerp(goal[index].Rotation, weight));
            Turn.Write(now);
            Write();
        }

        /// <summary>Gives the bones back. What the game has set since they were posed stays.</summary>
        public void Restore()
        {
            for (var index = 0; isPosed && index < bones.Length; index++)
            {
                if (bones[index] != null) bones[index].Local = bones[index].Local.Without(ours[index], theirs[index]);
            }
            isPosed = false;
            Turn.Restore();
        }

        void Read(Rigid[] into)
        {
            var handFromWorld = WorldFromHand.Inverse;
            for (var index = 0; index < bones.Length; index++)
            {
                var motion = bones[index] == null ? default(Affine) : handFromWorld * bones[index].WorldFromBone * handFromBind[index].Inverse;
                motions[index] = motion.IsInvertible
                    ? About(index, new Rigid(motion * Rest(index), Quat.FromAxes(motion.X, motion.Y)))
                    : ParentMotion(index);
                var relative = ParentMotion(index).Inverse * motions[index];
                into[index] = new Rigid(relative * Rest(index), relative.Rotation);
            }
        }

        void Write()
        {
            var worldFromHand = WorldFromHand;
            for (var index = 0; index < bones.Length; index++)
            {
                motions[index] = ParentMotion(index) * About(index, shape[index]);
                var bone = bones[index];
                if (bone == null) continue;
                theirs[index] = bone.Local;
                var local = bone.WorldFromParent.Inverse * worldFromHand * motions[index].Matrix * handFromBind[index];
                if (local.IsInvertible) bone.Local = Trs.From(local, theirs[index].Scale);
                // Read back, since the scene rounds it.
                ours[index] = bone.Local;
            }
            isPosed = true;
        }

        Vec Rest(int index) => Vec.At(Data.bones[index].position, 0);
        Rigid ParentMotion(int index) => Data.bones[index].parent < 0 ? Rigid.Identity : motions[Data.bones[index].parent];

        /// <summary>The motion that turns a bone about its joint and puts that joint at a position.</summary>
        Rigid About(int index, Rigid placed) => new Rigid(placed.Position - placed.Rotation * Rest(index), placed.Rotation);
    }
}
