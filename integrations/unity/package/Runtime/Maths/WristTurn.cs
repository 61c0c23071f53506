using System;

namespace Gripwright
{
    /// <summary>
    /// Turns a whole hand about its grasp, on top of where the game has put it, so that a prop points
    /// where the controller does.
    /// </summary>
    sealed class WristTurn
    {
        readonly Bone carrier;
        readonly Affine carrierFromHand;

        /// <summary>Gives the turn in hand space, from where the game has the hand. Null for none.</summary>
        Func<Affine, Rigid> goal;
        Rigid start = Rigid.Identity;
        Transition transition;
        /// <summary>What the game last set on the carrier, and what replaced it.</summary>
        Trs theirs, ours;
        bool isWritten;

        public WristTurn(Bone carrier, Affine carrierFromHand)
        {
            this.carrier = carrier;
            this.carrierFromHand = carrierFromHand;
        }

        public bool IsActive(double now) => goal != null || transition.Weight(now) < 1;

        /// <summary>Goes from the present turn to another, or with null back to none.</summary>
        public void Begin(Func<Affine, Rigid> wanted, GripData grip, double now)
        {
            if (wanted == null && goal == null) return;
            start = Turn(Unturned, now);
            goal = wanted;
            transition = new Transition(grip, now);
        }

        public Affine WorldFromHand(double now)
        {
            var unturned = Unturned;
            return IsActive(now) && unturned.IsInvertible ? unturned * Turn(unturned, now).Matrix : unturned;
        }

        public void Write(double now)
        {
            if (!IsActive(now)) return;
            var local = carrier.WorldFromParent.Inverse * WorldFromHand(now) * carrierFromHand.Inverse;
            if (!local.IsInvertible) return;
            theirs = TheirLocal;
            carrier.Local = Trs.From(local, theirs.Scale);
            // Read back, since the scene rounds it.
            ours = carrier.Local;
            isWritten = true;
        }

        /// <summary>Gives the carrier back. What the game has set since it was turned stays.</summary>
        public void Restore()
        {
            if (isWritten) carrier.Local = TheirLocal;
            isWritten = false;
        }

        Trs TheirLocal => isWritten ? carrier.Local.Without(ours, theirs) : carrier.Local;

        Affine Unturned => (isWritten ? carrier.WorldFromParent * TheirLocal.Matrix : carrier.WorldFromBone) * carrierFromHand;

        Rigid Turn(Affine unturned, double now)
        {
            var end = goal == null || !unturned.IsInvertible ? Rigid.Identity : goal(unturned);
            var weight = transition.Weight(now);
            return new Rigid(start.Position.Lerp(end.Position, weight), start.Rotation.Slerp(end.Rotation, weight));
        }
    }
}
