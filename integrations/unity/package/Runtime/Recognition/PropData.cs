// One prop's exported file. JsonUtility fills only fields, and knows no dictionaries, nested arrays
// or nulls. Every space here is right-handed, as Gripwright has it.

using System;

// The fields are assigned by JsonUtility.
#pragma warning disable 649

namespace Gripwright
{
    [Serializable]
    sealed class PropData
    {
        public const string Format = "gripwright-unity-prop";
        public const int Version = 2;

        public string format;
        public int version;
        public string name;
        /// <summary>Metres in one unit of the model's file.</summary>
        public double scale;
        /// <summary>Ways to recognise the model, the surest first.</summary>
        public ShapeData[] shapes;
        public HandData[] hands;
        /// <summary>How many it has.</summary>
        public int grips;
        public int id;
        /// <summary>A pack of this prop alone, in Base64.</summary>
        public string pack;
    }

    /// <summary>The whole model or one of its meshes, by what no import changes.</summary>
    [Serializable]
    sealed class ShapeData
    {
        public double[] fileFromShape;
        /// <summary>The surface's centroid, and its root mean square distance from there.</summary>
        public double[] centre;
        public double radius;
        /// <summary>The mean of the distinct vertices, which even a small detail moves.</summary>
        public double[] mean;
        /// <summary>x, y, z and the texture's u of some vertices. The first three lie far apart.</summary>
        public double[] landmarks;
    }

    /// <summary>One hand's bind pose in hand space: in metres, with the wrist at rest.</summary>
    [Serializable]
    sealed class HandData
    {
        public string side;
        /// <summary>Whether the first bone is the wrist. If not, that bone's parent carries the hand.</summary>
        public bool hasWrist;
        /// <summary>False for a hand of rigid parts, which has no bind matrices to remember its rest by.</summary>
        public bool hasSkin;
        /// <summary>Parents first.</summary>
        public BoneData[] bones;
    }

    [Serializable]
    sealed class BoneData
    {
        public string name;
        /// <summary>The bone before it along its finger, even where the two are siblings, or -1.</summary>
        public int parent;
        /// <summary>How many nodes are above it in the file.</summary>
        public int depth;
        /// <summary>False for tips and helpers, which an import may strip.</summary>
        public bool required;
        /// <summary>Whether its bind matrix holds a reflection.</summary>
        public bool reflected;
        public double[] position;
    }
}
