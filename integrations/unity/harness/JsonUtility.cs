using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace UnityEngine
{
    /// <summary>
    /// Reads what Unity's can: public fields of [Serializable] classes, and arrays one level deep.
    /// Where Unity's would pass over something in silence, this one throws.
    /// </summary>
    public static class JsonUtility
    {
        public static T FromJson<T>(string json) => (T)Read(typeof(T), Tokens(json));

        // Mono's regular expressions would take most of the tests' time.
        static Queue<string> Tokens(string json)
        {
            var tokens = new Queue<string>();
            for (int start = 0, end = 1; start < json.Length; start = end++)
            {
                var first = json[start];
                if (first == ':' || first == ',' || char.IsWhiteSpace(first)) continue;
                if (first == '"')
                {
                    while (json[end] != '"') end += json[end] == '\\' ? 2 : 1;
                    end++;
                }
                while (IsInWord(first) && end < json.Length && IsInWord(json[end])) end++;
                tokens.Enqueue(json.Substring(start, end - start));
            }
            return tokens;
        }

        static bool IsInWord(char own) => char.IsLetterOrDigit(own) || own == '.' || own == '+' || own == '-';

        static object Read(Type type, Queue<string> tokens)
        {
            var token = tokens.Dequeue();
            if (type == typeof(string) && token[0] == '"') return Regex.Unescape(token.Substring(1, token.Length - 2));
            if (type.IsPrimitive) return Convert.ChangeType(token, type, CultureInfo.InvariantCulture);
            if (type.IsArray && !type.GetElementType().IsArray && token == "[") return ReadArray(type.GetElementType(), tokens);
            if (!type.IsSerializable || token != "{") throw new ArgumentException($"JSON parse error: {token} is no {type}");

            var value = Activator.CreateInstance(type);
            var unread = type.GetFields(BindingFlags.Instance | BindingFlags.Public).ToDictionary(field => $"\"{field.Name}\"");
            for (token = tokens.Dequeue(); token != "}"; token = tokens.Dequeue())
            {
                if (!unread.ContainsKey(token)) throw new ArgumentException($"{type} has no field {token}");
                unread[token].SetValue(value, Read(unread[token].FieldType, tokens));
                unread.Remove(token);
            }
            if (unread.Count > 0) throw new ArgumentException($"the JSON lacks {unread.Keys.First()} of {type}");
            return value;
        }

        static Array ReadArray(Type element, Queue<string> tokens)
        {
            var items = new System.Collections.ArrayList();
            while (tokens.Peek() != "]") items.Add(Read(element, tokens));
            tokens.Dequeue();
            return items.ToArray(element);
        }
    }
}
