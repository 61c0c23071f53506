// The memory and the arithmetic that the generated half of this class needs.

using System;
using System.Runtime.InteropServices;

namespace Gripwright
{
    sealed unsafe partial class Native
    {
        const int Page = 65536;
        const int MaxPages = 16384;

        /// <summary>It moves when it grows, so keep offsets across a call, and not pointers.</summary>
        public byte* Memory;
        int pages, capacity;

        public Native() { Start(); }

        ~Native() { Marshal.FreeHGlobal((IntPtr)Memory); }

        int Grow(int added)
        {
            if ((uint)added > MaxPages - pages) return -1;
            if (pages + added > capacity)
            {
                var wanted = Math.Min(2 * (pages + added), MaxPages);
                Memory = (byte*)(Memory == null ? Marshal.AllocHGlobal(wanted * Page) : Marshal.ReAllocHGlobal((IntPtr)Memory, (IntPtr)(wanted * Page)));
                capacity = wanted;
            }
            Fill(pages * Page, 0, added * Page);
            pages += added;
            return pages - added;
        }

        void Load(int to, string base64)
        {
            var bytes = Convert.FromBase64String(base64);
            Marshal.Copy(bytes, 0, (IntPtr)(Memory + to), bytes.Length);
        }

        /// <summary>Most copies are short, and not every Mono lets the ranges of a block copy overlap.</summary>
        void Copy(int to, int from, int count)
        {
            byte* target = Memory + to, source = Memory + from;
            if (to > from && to < from + count)
            {
                while (count-- > 0) target[count] = source[count];
                return;
            }
            for (; count >= 8; count -= 8, target += 8, source += 8) *(long*)target = *(long*)source;
            while (count-- > 0) *target++ = *source++;
        }

        void Fill(int to, int value, int count)
        {
            var target = Memory + to;
            var eight = unchecked((byte)value * 0x0101010101010101L);
            for (; count >= 8; count -= 8, target += 8) *(long*)target = eight;
            while (count-- > 0) *target++ = unchecked((byte)value);
        }

        static Exception Trap() => new InvalidOperationException("A fault in Gripwright's runtime.");
        static int Bits(float x) => *(int*)&x;
        static long Bits(double x) => *(long*)&x;
        static float Real(int x) => *(float*)&x;
        static double Real(long x) => *(double*)&x;
        static float CopySign(float x, float y) => Real(Bits(x) & int.MaxValue | Bits(y) & int.MinValue);
        static double CopySign(double x, double y) => Real(Bits(x) & long.MaxValue | Bits(y) & long.MinValue);
        static int RotateLeft(int x, int by) => unchecked(x << by | (int)((uint)x >> -by));
        static long RotateLeft(long x, int by) => unchecked(x << by | (long)((ulong)x >> -by));
        static int ToInt(double x) => double.IsNaN(x) ? 0 : x <= int.MinValue ? int.MinValue : x >= int.MaxValue ? int.MaxValue : (int)x;
        static int ToUInt(double x) => !(x > 0) ? 0 : x >= uint.MaxValue ? -1 : unchecked((int)(uint)x);
        static long ToLong(double x) => double.IsNaN(x) ? 0 : x <= long.MinValue ? long.MinValue : x >= long.MaxValue ? long.MaxValue : (long)x;
        static long ToULong(double x) => !(x > 0) ? 0 : x >= ulong.MaxValue ? -1 : unchecked((long)(ulong)x);

        static int LeadingZeros(ulong x, int width)
        {
            for (; x != 0; x >>= 1) width--;
            return width;
        }

        static int TrailingZeros(ulong x, int width) => x == 0 ? width : Ones(unchecked(~x & (x - 1)));

        static int Ones(ulong x)
        {
            var count = 0;
            for (; x != 0; x &= x - 1) count++;
            return count;
        }
    }
}
