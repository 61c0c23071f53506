// Nothing in this folder names a Unity type, so that it can be tested without Unity.

using System;

namespace Gripwright
{
    struct Vec
    {
        public readonly double X, Y, Z;

        public Vec(double x, double y, double z) { X = x; Y = y; Z = z; }

        public static Vec Zero => new Vec(0, 0, 0);
        public static Vec At(double[] numbers, int start) =>
            new Vec(numbers[start], numbers[start + 1], numbers[start + 2]);

        public static Vec operator +(Vec a, Vec b) => new Vec(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec operator -(Vec a, Vec b) => new Vec(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec operator *(Vec a, double k) => new Vec(a.X * k, a.Y * k, a.Z * k);

        public double Dot(Vec b) => X * b.X + Y * b.Y + Z * b.Z;
        public Vec Cross(Vec b) => new Vec(Y * b.Z - Z * b.Y, Z * b.X - X * b.Z, X * b.Y - Y * b.X);
        public double Length => Math.Sqrt(Dot(this));
        public Vec Unit => this * (1 / Length);
        public double Distance(Vec b) => (this - b).Length;
        public Vec Lerp(Vec b, double weight) => this + (b - this) * weight;
        public bool IsExactly(Vec b) => X == b.X && Y == b.Y && Z == b.Z;
    }

    struct Quat
    {
        public readonly Vec V;
        public readonly double W;

        public Quat(Vec v, double w) { V = v; W = w; }

        public static Quat Identity => new Quat(Vec.Zero, 1);

        public static Quat operator *(Quat a, Quat b) =>
            new Quat(b.V * a.W + a.V * b.W + a.V.Cross(b.V), a.W * b.W - a.V.Dot(b.V));
        public static Vec operator *(Quat q, Vec p) => p + q.V.Cross(q.V.Cross(p) + p * q.W) * 2;

        public Quat Inverse => new Quat(V * -1, W);
        public double Dot(Quat b) => V.Dot(b.V) + W * b.W;
        public bool IsExactly(Quat b) => V.IsExactly(b.V) && W == b.W;

        public Quat Unit
        {
            get
            {
                var length = Math.Sqrt(Dot(this));
                return new Quat(V * (1 / length), W / length);
            }
        }

        public Quat Nlerp(Quat b, double weight) => Mix(1 - weight, b, weight);

        Quat Mix(double own, Quat b, double other)
        {
            var signed = Dot(b) < 0 ? -other : other;
            return new Quat(V * own + b.V * signed, W * own + b.W * signed).Unit;
        }

        /// <summary>The rotation whose x is along one vector, and whose y is nearest to another.</summary>
        public static Quat FromAxes(Vec along, Vec towards)
        {
            Vec x = along.Unit, z = x.Cross(towards).Unit, y = z.Cross(x);
            // Each of these is the answer times one of its own components. The longest loses least.
            var best = new Quat(new Vec(y.Z - z.Y, z.X - x.Z, x.Y - y.X), 1 + x.X + y.Y + z.Z);
            best = Longer(best, new Quat(new Vec(1 + x.X - y.Y - z.Z, x.Y + y.X, x.Z + z.X), y.Z - z.Y));
            best = Longer(best, new Quat(new Vec(x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y), z.X - x.Z));
            best = Longer(best, new Quat(new Vec(x.Z + z.X, y.Z + z.Y, 1 - x.X - y.Y + z.Z), x.Y - y.X));
            return best.Unit;
        }

        static Quat Longer(Quat a, Quat b) => a.Dot(a) >= b.Dot(b) ? a : b;
    }

    /// <summary>A scale, then a rotation, then a translation.</summary>
    struct Trs
    {
        public readonly Vec Position, Scale;
        public readonly Quat Rotation;

        public Trs(Vec position, Quat rotation, Vec scale) { Position = position; Rotation = rotation; Scale = scale; }

        public Affine Matrix => new Affine(
            Rotation * new Vec(Scale.X, 0, 0), Rotation * new Vec(0, Scale.Y, 0), Rotation * new Vec(0, 0, Scale.Z), Position);

        /// <summary>Each part that is still exactly as it was written becomes what it was before.</summary>
        public Trs Without(Trs written, Trs before) => new Trs(
            Position.IsExactly(written.Position) ? before.Position : Position,
            Rotation.IsExactly(written.Rotation) ? before.Rotation : Rotation,
            Scale.IsExactly(written.Scale) ? before.Scale : Scale);

        /// <summary>The matrix without its shear. Where it can, the scale keeps the signs given.</summary>
        public static Trs From(Affine matrix, Vec signs)
        {
            double x = signs.X < 0 ? -1 : 1, y = signs.Y < 0 ? -1 : 1;
            var z = matrix.Determinant * x * y < 0 ? -1 : 1;
            var scale = new Vec(matrix.X.Length * x, matrix.Y.Length * y, matrix.Z.Length * z);
            return new Trs(matrix.Origin, Quat.FromAxes(matrix.X * x, matrix.Y * y), scale);
        }
    }

    /// <summary>Three columns and an origin. It may stretch and reflect.</summary>
    struct Affine
    {
        public readonly Vec X, Y, Z, Origin;

        public Affine(Vec x, Vec y, Vec z, Vec origin) { X = x; Y = y; Z = z; Origin = origin; }

        public static Affine Identity => new Affine(new Vec(1, 0, 0), new Vec(0, 1, 0), new Vec(0, 0, 1), Vec.Zero);
        public static Affine From(double[] columns) =>
            new Affine(Vec.At(columns, 0), Vec.At(columns, 3), Vec.At(columns, 6), Vec.At(columns, 9));
        public double[] ToColumns() =>
            new[] { X.X, X.Y, X.Z, Y.X, Y.Y, Y.Z, Z.X, Z.Y, Z.Z, Origin.X, Origin.Y, Origin.Z };

        public static Affine operator *(Affine a, Affine b) => new Affine(a.Along(b.X), a.Along(b.Y), a.Along(b.Z), a * b.Origin);
        public static Vec operator *(Affine a, Vec point) => a.Along(point) + a.Origin;

        /// <summary>Where a direction goes.</summary>
        public Vec Along(Vec direction) => X * direction.X + Y * direction.Y + Z * direction.Z;

        public double Determinant => X.Dot(Y.Cross(Z));
        public bool Reflects => Determinant < 0;

        /// <summary>The mean of its scales.</summary>
        public double Scale => Math.Pow(Math.Abs(Determinant), 1.0 / 3);

        /// <summary>False for a matrix with no size, and for one that is not finite.</summary>
        public bool IsInvertible => Math.Abs(Determinant) > 1e-60 && Math.Abs(Determinant) + Origin.Length < 1e60;

        public Affine Inverse
        {
            get
            {
                var k = 1 / Determinant;
                Vec a = Y.Cross(Z) * k, b = Z.Cross(X) * k, c = X.Cross(Y) * k;
                return new Affine(
                    new Vec(a.X, b.X, c.X), new Vec(a.Y, b.Y, c.Y), new Vec(a.Z, b.Z, c.Z),
                    new Vec(a.Dot(Origin), b.Dot(Origin), c.Dot(Origin)) * -1);
            }
        }

        /// <summary>
        /// Takes the unit x to the edge from a to b, and y towards c. Two of these give the
        /// similarity between two triangles.
        /// </summary>
        public static Affine OnTriangle(Vec a, Vec b, Vec c, bool reflected)
        {
            Vec x = b - a, z = x.Cross(c - a).Unit * x.Length;
            return new Affine(x, z.Cross(x.Unit), reflected ? z * -1 : z, a);
        }
    }
}
