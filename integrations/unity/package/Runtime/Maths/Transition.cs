using System;

namespace Gripwright
{
    /// <summary>A change that began at some time. It depends only on the time that has passed.</summary>
    struct Transition
    {
        readonly double start, seconds;
        readonly string easing;

        public Transition(GripData grip, double now) { start = now; seconds = grip.seconds; easing = grip.easing; }

        /// <summary>How much of the change is done, from 0 to 1.</summary>
        public double Weight(double now)
        {
            if (now - start >= seconds) return 1;
            var t = Math.Max(0, (now - start) / seconds);
            switch (easing)
            {
                case "linear": return t;
                case "in": return t * t;
                case "out": return t * (2 - t);
                default: return t * t * (3 - 2 * t);
            }
        }
    }
}
