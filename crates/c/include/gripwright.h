/*
 * Gripwright's runtime. This file is generated from crates/c.
 *
 * A function that gives an int32_t gives a count or 0 when it works, and a negative code such as GW_NOT_FOUND when
 * it does not. gw_error then says why. The caller owns every buffer, and the library keeps no pointer to one.
 */

#pragma once

#include <stdint.h>

/**
 * A pointer is null, a text is not UTF-8, or a number is out of its range.
 */
#define GW_BAD_ARGUMENT -1

/**
 * There is no such prop, hand, grip, pose, part or layer, or a list has ended.
 */
#define GW_NOT_FOUND -2

/**
 * A pack or a packet is damaged, or is from a later version.
 */
#define GW_BAD_DATA -3

/**
 * No pack has been loaded.
 */
#define GW_NO_PACK -4

/**
 * The model holds no hand, or the grab cannot be made.
 */
#define GW_REFUSED -5

/**
 * A buffer is too small.
 */
#define GW_NO_ROOM -6

/**
 * A fault in the library. Free the world.
 */
#define GW_INTERNAL -7

/**
 * Raised when a program that was built with an earlier header would no longer work.
 */
#define GW_VERSION 1

/**
 * Right-handed with +Y up and −Z forward: glTF, OpenXR, Godot, Bevy and three.js.
 */
#define GW_AXES_GLTF 0

/**
 * Left-handed with +Y up and +Z forward.
 */
#define GW_AXES_UNITY 1

/**
 * Left-handed with +Z up and +X forward.
 */
#define GW_AXES_UNREAL 2

/**
 * Right-handed with +Z up and +Y forward.
 */
#define GW_AXES_BLENDER 3

/**
 * OpenXR's joints, from the palm and the wrist to the little finger's tip.
 */
#define GW_JOINTS 26

/**
 * No packet is longer.
 */
#define GW_MAX_PACKET 1024

#define GW_MAX_PLAYERS 256

/**
 * `GwInput.flags`: which of its parts are valid, and the buttons.
 */
#define GW_HAS_GRIP 1

#define GW_HAS_AIM 2

#define GW_HAS_CONTROLS 4

#define GW_THUMB_TOUCH 8

#define GW_TRIGGER_TOUCH 16

#define GW_PRIMARY 32

#define GW_SECONDARY 64

/**
 * The game says whether the hand grabs, in place of the squeeze: it does with `GW_GRABS` or a selection.
 */
#define GW_GAME_DECIDES 128

#define GW_GRABS 256

/**
 * Options of a prop, for `gw_set_prop_option`. The hand goes to a fixed prop.
 */
#define GW_FIXED 1

/**
 * The game's physics has the last word.
 */
#define GW_PHYSICAL 2

/**
 * A hand can take it by its shape. This is on at first.
 */
#define GW_GRABS_ANYWHERE 4

/**
 * Hand and prop turn onto the grip's aim. This is on at first.
 */
#define GW_FOLLOWS_AIM 8

/**
 * Only in `GwPropState.flags`: the last update moved it, so copy its matrix into the scene.
 */
#define GW_MOVED 16

/**
 * Only there: it is physical and carried.
 */
#define GW_DRIVEN 32

/**
 * Kinds of collider. A sphere has the pose's position and the radius.
 */
#define GW_SPHERE 0

/**
 * It has two points and the radius.
 */
#define GW_CAPSULE 1

/**
 * It has the pose and the half size.
 */
#define GW_BOX 2

/**
 * It has one point or more.
 */
#define GW_CONVEX_HULL 3

/**
 * `GwHandState.flags`.
 */
#define GW_TRACKED 1

#define GW_CHOICE_IS_FAR 2

/**
 * Kinds of event.
 */
#define GW_GRAB 0

/**
 * The prop is fixed, gone, taken away or still in a hand.
 */
#define GW_RELEASE 1

/**
 * A release after which the prop flies on.
 */
#define GW_THROW 2

#define GW_DETENT 3

/**
 * Lists for `gw_name`: the pack's props, rigs and free poses.
 */
#define GW_PROPS 0

#define GW_RIGS 1

#define GW_POSES 2

/**
 * The grips and the parts' nodes of the prop whose key is the owner.
 */
#define GW_GRIPS 3

#define GW_PARTS 4

/**
 * The layers of the grip that the owner, a hand, holds.
 */
#define GW_LAYERS 5

/**
 * The index is a grip's id.
 */
#define GW_GRIP_BY_ID 6

/**
 * The nodes and skins of a model that holds a hand.
 */
typedef struct GwModel GwModel;

/**
 * One game's hands and props. Use it from one thread at a time.
 */
typedef struct GwWorld GwWorld;

/**
 * UTF-8 that ends in a zero. Null stands for an empty text.
 */
typedef const char *GwText;

typedef struct GwPose {
  float position[3];
  /**
   * x, y, z, w.
   */
  float rotation[4];
} GwPose;

typedef struct GwInput {
  uint32_t flags;
  /**
   * OpenXR's grip and aim poses, in the world.
   */
  struct GwPose grip;
  struct GwPose aim;
  /**
   * From 0 to 1.
   */
  float squeeze;
  float trigger;
  /**
   * The key of the one prop that the hand is to take, from any distance. With 0 it chooses.
   */
  uint32_t selection;
} GwInput;

/**
 * Column-major, with the translation in 12 to 14.
 */
typedef struct GwMatrix {
  float m[16];
} GwMatrix;

typedef struct GwHandState {
  uint32_t flags;
  /**
   * The node that all the fingers hang from, or −1 for the model's own space.
   */
  int32_t carrier;
  /**
   * How many bones `gw_hand_pose` gives.
   */
  uint32_t bone_count;
  /**
   * The key of its prop or 0, and the grip's id.
   */
  uint32_t held;
  uint32_t grip;
  /**
   * The same for what it would take now.
   */
  uint32_t choice;
  uint32_t choice_grip;
  float choice_point[3];
  /**
   * From 0 at the edge of the grip's reach to 1.
   */
  float choice_nearness;
  /**
   * Where its prop points in the world, or zeros.
   */
  float aim_forward[3];
  float aim_up[3];
  /**
   * Where the hand's own body should be.
   */
  struct GwPose target;
  /**
   * Where a free hand's carrier is against the grip pose.
   */
  struct GwMatrix grip_from_carrier;
} GwHandState;

/**
 * A node's transform in its parent.
 */
typedef struct GwBone {
  uint32_t node;
  struct GwPose pose;
  float scale[3];
} GwBone;

/**
 * In the frame of the palm.
 */
typedef struct GwCapsule {
  uint32_t joint;
  float from[3];
  float to[3];
  float radius;
} GwCapsule;

typedef struct GwVelocity {
  /**
   * Of the origin, and not of the centre of mass.
   */
  float linear[3];
  /**
   * The axis times the radians a second.
   */
  float angular[3];
} GwVelocity;

typedef struct GwMass {
  /**
   * Zero if it has none.
   */
  float kilograms;
  /**
   * In prop space.
   */
  float centre[3];
  /**
   * Of gyration.
   */
  float radius;
} GwMass;

/**
 * In prop space.
 */
typedef struct GwCollider {
  uint32_t kind;
  struct GwPose pose;
  float half_size[3];
  float radius;
  /**
   * How many of the points are its own. They follow those of the colliders before it.
   */
  uint32_t point_count;
} GwCollider;

typedef struct GwPropState {
  /**
   * `GW_FIXED`, `GW_PHYSICAL`, `GW_MOVED` and `GW_DRIVEN`.
   */
  uint32_t flags;
  /**
   * The hand that leads it, or −1.
   */
  int32_t holder;
  uint32_t part_count;
  /**
   * Prop space is the model file's space times this.
   */
  float scale;
  struct GwMass mass;
  struct GwMatrix world_from_prop;
  /**
   * Where the hands want it.
   */
  struct GwMatrix target;
} GwPropState;

typedef struct GwPart {
  /**
   * Its authored motion is 1.
   */
  float value;
  float lean[2];
  int32_t detent;
  /**
   * The index of the part that it is on, or −1. The matrix then holds that part's motion too.
   */
  int32_t parent;
  struct GwMatrix prop_from_rest;
} GwPart;

/**
 * Writes the point of the surface that is nearest to `point`, and gives 1 if `point` is inside. Each is three
 * numbers in prop space. It must not call the library.
 */
typedef uint32_t (*GwQuery)(void *user, const float *point, float *nearest);

typedef struct GwEvent {
  uint32_t kind;
  uint32_t hand;
  uint32_t prop;
  /**
   * The grip's id, or the index of the part.
   */
  uint32_t id;
  int32_t detent;
  struct GwVelocity velocity;
} GwEvent;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Finds a hand in a model, which may be a whole body or the other hand. Hands 2n and 2n + 1 are the left and
 * the right of player n. With no `rig`, the pack's rigs are recognised by their bones.
 */
int32_t gw_bind_hand(struct GwWorld *world,
                     uint32_t hand,
                     const struct GwModel *model,
                     GwText rig);

/**
 * It lets go of its prop.
 */
int32_t gw_remove_hand(struct GwWorld *world, uint32_t hand);

/**
 * It stands until the next call. `joints` is null, or a tracked hand's `GW_JOINTS` poses in the world.
 */
int32_t gw_set_input(struct GwWorld *world,
                     uint32_t hand,
                     const struct GwInput *input,
                     const struct GwPose *joints);

/**
 * As of the last update.
 */
int32_t gw_hand_state(struct GwWorld *world, uint32_t hand, struct GwHandState *state);

/**
 * Set each bone's node, and then move the model until its carrier is at `world_from_carrier`, or reach there with
 * an arm. With `of_ghost` it is the hand as it would hold its choice, and has no bones if there is none.
 */
int32_t gw_hand_pose(struct GwWorld *world,
                     uint32_t hand,
                     uint32_t of_ghost,
                     struct GwMatrix *world_from_carrier,
                     struct GwBone *bones,
                     uint32_t capacity);

/**
 * Its `GW_JOINTS` joints in the world.
 */
int32_t gw_joints(struct GwWorld *world, uint32_t hand, struct GwPose *joints, uint32_t capacity);

/**
 * Its palm and phalanges as colliders, of which there are at most 19.
 */
int32_t gw_capsules(struct GwWorld *world,
                    uint32_t hand,
                    struct GwCapsule *capsules,
                    uint32_t capacity);

/**
 * Puts a prop in a hand by a grip, or with none by its shape. Negative `seconds` stand for the usual time.
 */
int32_t gw_grab(struct GwWorld *world,
                uint32_t hand,
                uint32_t key,
                GwText grip,
                float seconds);

/**
 * Lets go of a prop or a pose.
 */
int32_t gw_release(struct GwWorld *world, uint32_t hand);

/**
 * Takes a free pose until `gw_release`. Negative `seconds` stand for the usual time.
 */
int32_t gw_play_pose(struct GwWorld *world, uint32_t hand, GwText pose, float seconds);

/**
 * Drives a layer of the held grip from 0 to 1. A negative value gives it back to its control.
 */
int32_t gw_set_layer(struct GwWorld *world, uint32_t hand, GwText layer, float value);

/**
 * The weights of the held grip's layers, of which there are at most 8.
 */
int32_t gw_layers(struct GwWorld *world, uint32_t hand, float *weights, uint32_t capacity);

/**
 * How much of the held grip is left to the player's own hand. A negative weight gives the choice back to the grip.
 */
int32_t gw_set_tracking(struct GwWorld *world,
                        uint32_t hand,
                        float weight,
                        uint32_t wrist,
                        uint32_t root);

/**
 * Names the hand's OpenXR interaction profile, for its calibration.
 */
int32_t gw_set_controller(struct GwWorld *world, uint32_t hand, GwText profile);

/**
 * In newtons, newton metres and the world's units. 0 stands for the default.
 */
int32_t gw_set_strength(struct GwWorld *world,
                        uint32_t player,
                        float force,
                        float torque,
                        float break_distance);

/**
 * Says where the game's physics has a free hand's palm. With null nothing stops it.
 */
int32_t gw_set_hand_body(struct GwWorld *world,
                         uint32_t hand,
                         const struct GwPose *world_from_palm);

/**
 * As `gw_drive_prop`, for that body. Where it gives 0, put the body at the hand's target and let it touch nothing.
 */
int32_t gw_drive_hand(struct GwWorld *world,
                      uint32_t hand,
                      struct GwVelocity *velocity,
                      float seconds);

/**
 * `key` is the game's own number for this copy, and not 0. It is the pack's prop with this `id` if that is not 0,
 * else with this `name`. With neither it is a thing that the pack does not list.
 */
int32_t gw_add_prop(struct GwWorld *world,
                    uint32_t key,
                    GwText name,
                    uint32_t id);

/**
 * A hand that holds it lets go.
 */
int32_t gw_remove_prop(struct GwWorld *world, uint32_t key);

/**
 * Says where the game has it: before each update, and before each `gw_drive_prop`.
 */
int32_t gw_place_prop(struct GwWorld *world, uint32_t key, const struct GwMatrix *world_from_prop);

/**
 * Turns one option, such as `GW_PHYSICAL`, on or off.
 */
int32_t gw_set_prop_option(struct GwWorld *world, uint32_t key, uint32_t option, uint32_t is_on);

/**
 * Replaces the pack's.
 */
int32_t gw_set_mass(struct GwWorld *world, uint32_t key, const struct GwMass *mass);

/**
 * Gives it a shape to be taken by and to stop fingers, or none with a `count` of 0. A point is three numbers.
 */
int32_t gw_set_colliders(struct GwWorld *world,
                         uint32_t key,
                         const struct GwCollider *colliders,
                         uint32_t count,
                         const float *points,
                         uint32_t point_count);

/**
 * As of the last update.
 */
int32_t gw_prop_state(struct GwWorld *world, uint32_t key, struct GwPropState *state);

/**
 * Its moving parts, of which there are at most 16.
 */
int32_t gw_parts(struct GwWorld *world, uint32_t key, struct GwPart *parts, uint32_t capacity);

/**
 * Moves a part, and holds it there in the next update. Only a part that leans reads `second`.
 */
int32_t gw_set_part(struct GwWorld *world, uint32_t key, GwText node, float value, float second);

/**
 * Before a physics step, replaces its body's velocity with the one to give it. Gives 0, and changes nothing,
 * unless it is physical and carried.
 */
int32_t gw_drive_prop(struct GwWorld *world,
                      uint32_t key,
                      struct GwVelocity *velocity,
                      float seconds);

/**
 * Takes it out of any hand with no throw, as a socket does. Gives 1 if a hand held it.
 */
int32_t gw_take_away(struct GwWorld *world, uint32_t key);

/**
 * Gives a prop a shape by a query. `bounds` is six numbers: the least and the greatest corner of a box round it.
 */
int32_t gw_set_query(struct GwWorld *world,
                     uint32_t key,
                     GwQuery query,
                     void *user,
                     const float *bounds);

/**
 * The `GW_VERSION` that the library was built with.
 */
uint32_t gw_version(void);

/**
 * Null if the axes are none of `GW_AXES_`, or the number is not positive.
 */
struct GwWorld *gw_world_new(uint32_t axes, float units_per_metre);

/**
 * Null is allowed.
 */
void gw_world_free(struct GwWorld *world);

/**
 * Why the last call that failed did. Writes as much as fits and a zero, and gives the whole length.
 */
int32_t gw_error(struct GwWorld *world, char *text, uint32_t capacity);

/**
 * Loads a .gripack, or a newer export of the same library while hands keep their props. The bytes are copied.
 */
int32_t gw_load_pack(struct GwWorld *world,
                     const uint8_t *bytes,
                     uint32_t count);

/**
 * Adds those of a pack's props that the world's pack lacks.
 */
int32_t gw_add_pack(struct GwWorld *world, const uint8_t *bytes, uint32_t count);

/**
 * One name of a list such as `GW_PROPS`, written as by `gw_error`. Past its end this is `GW_NOT_FOUND`.
 */
int32_t gw_name(struct GwWorld *world,
                uint32_t list,
                uint32_t owner,
                uint32_t index,
                char *text,
                uint32_t capacity);

/**
 * Moves every hand on, once a frame. Gives the number of events.
 */
int32_t gw_update(struct GwWorld *world, float seconds);

/**
 * The last update's events. A player's releases come before their grabs.
 */
int32_t gw_events(struct GwWorld *world, struct GwEvent *events, uint32_t capacity);

/**
 * An empty model. Free it once its hands are bound.
 */
struct GwModel *gw_model_new(void);

/**
 * Null is allowed.
 */
void gw_model_free(struct GwModel *model);

/**
 * Gives the node's index. `parent` is another node's, or -1.
 */
int32_t gw_model_add_node(struct GwModel *model,
                          GwText name,
                          int32_t parent,
                          const struct GwMatrix *parent_from_node);

/**
 * `joints` are nodes' indices, each with its inverse bind matrix.
 */
int32_t gw_model_add_skin(struct GwModel *model,
                          const uint32_t *joints,
                          const struct GwMatrix *matrices,
                          uint32_t count);

/**
 * What a player's hands show, for any unreliable channel. Gives its length. `head` may be null.
 */
int32_t gw_write_packet(struct GwWorld *world,
                        uint32_t player,
                        const struct GwPose *head,
                        uint8_t *bytes,
                        uint32_t capacity);

/**
 * From its first packet on, a player is shown through a jitter buffer, and its input is ignored.
 */
int32_t gw_read_packet(struct GwWorld *world,
                       uint32_t player,
                       const uint8_t *bytes,
                       uint32_t count);

/**
 * Another player's head. Gives 1 if it has one.
 */
int32_t gw_head(struct GwWorld *world, uint32_t player, struct GwPose *head);

/**
 * Two numbers. Players with the same first one understand each other's packets.
 */
int32_t gw_fingerprint(struct GwWorld *world, uint32_t *numbers);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
