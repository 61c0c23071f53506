/* Plays a scene of tests/program/conformance through the C API: `conformance PACK MODELS SCENE`. */

#include <gripwright.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST 64
#define IS(word) (strcmp(words[0], word) == 0)

typedef struct { char name[64]; int owner, parent; GwMatrix local; } Node;

static GwWorld *world;
static GwModel *model;
static Node nodes[2][MOST], rests[MOST], watched[MOST];
static uint32_t joints[MOST], props[MOST];
static GwMatrix inverse_binds[MOST];
static int node_counts[2], rest_count, watched_count, joint_count, prop_count;

static int checked(int result) {
    char text[256];
    if (result >= 0) return result;
    gw_error(world, text, sizeof text);
    fprintf(stderr, "%s\n", text);
    exit(1);
}

static GwMatrix times(GwMatrix a, GwMatrix b) {
    GwMatrix product = {{0}};
    for (int at = 0; at < 16; at++)
        for (int k = 0; k < 4; k++) product.m[at] += a.m[4 * k + at % 4] * b.m[at / 4 * 4 + k];
    return product;
}

static GwMatrix matrix(GwPose pose, const float *s) {
    float x = pose.rotation[0], y = pose.rotation[1], z = pose.rotation[2], w = pose.rotation[3];
    return (GwMatrix){{s[0] * (1 - 2 * (y * y + z * z)), s[0] * 2 * (x * y + z * w), s[0] * 2 * (x * z - y * w), 0,
                       s[1] * 2 * (x * y - z * w), s[1] * (1 - 2 * (x * x + z * z)), s[1] * 2 * (y * z + x * w), 0,
                       s[2] * 2 * (x * z + y * w), s[2] * 2 * (y * z - x * w), s[2] * (1 - 2 * (x * x + y * y)), 0,
                       pose.position[0], pose.position[1], pose.position[2], 1}};
}

static GwPose pose(const float *n) { return (GwPose){{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}}; }

static void print_points(GwMatrix place) {
    for (int point = 0; point < 3; point++)
        for (int axis = 0; axis < 3; axis++) printf(" %.7f", place.m[12 + axis] + (point ? 0.1 * place.m[4 * (point - 1) + axis] : 0));
    puts("");
}

static void print_speeds(GwVelocity velocity) {
    for (int at = 0; at < 6; at++) printf(" %.7f", (at < 3 ? velocity.linear[at] : velocity.angular[at - 3]) / 100);
}

static int find(const Node *list, const char *name) {
    int index = 0;
    while (strcmp(list[index].name, name) != 0) index++;
    return index;
}

static GwMatrix bone(int hand, const char *name) {
    GwHandState state;
    GwBone bones[MOST];
    GwMatrix carrier, place = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    checked(gw_hand_state(world, hand, &state));
    int count = checked(gw_hand_pose(world, hand, 0, &carrier, bones, MOST));
    for (int at = 0; at < count; at++) nodes[hand][bones[at].node].local = matrix(bones[at].pose, bones[at].scale);
    for (int node = find(nodes[hand], name); node != state.carrier; node = nodes[hand][node].parent) place = times(nodes[hand][node].local, place);
    return times(carrier, place);
}

static GwMatrix part(uint32_t key, const char *name) {
    GwPropState state;
    GwPart parts[16];
    char text[64];
    int index = 0;
    checked(gw_prop_state(world, key, &state));
    checked(gw_parts(world, key, parts, 16));
    while (checked(gw_name(world, GW_PARTS, key, index, text, sizeof text)) && strcmp(text, name) != 0) index++;
    return times(times(state.world_from_prop, parts[index].prop_from_rest), rests[find(rests, name)].local);
}

static void frame(float seconds) {
    GwEvent events[16];
    char node[64];
    checked(gw_update(world, seconds));
    for (int at = 0, count = checked(gw_events(world, events, 16)); at < count; at++) {
        GwEvent event = events[at];
        if (event.kind == GW_DETENT) {
            checked(gw_name(world, GW_PARTS, event.prop, event.id, node, sizeof node));
            printf("detent %u %s %d", event.prop, node, event.detent);
        } else {
            printf("%s %u %u", event.kind == GW_GRAB ? "grab" : "release", event.hand, event.prop);
        }
        if (event.kind == GW_THROW) print_speeds(event.velocity);
        puts("");
    }
    for (int at = 0; at < prop_count; at++) {
        GwPropState state;
        if (gw_prop_state(world, props[at], &state) < 0) continue;
        printf("prop %u", props[at]);
        print_points(state.world_from_prop);
    }
    for (Node *each = watched; each < watched + watched_count; each++) {
        printf("%s %d %s", each->parent ? "node" : "bone", each->owner, each->name);
        print_points(each->parent ? part(each->owner, each->name) : bone(each->owner, each->name));
    }
    for (int hand = 0; hand < 2; hand++) {
        GwHandState state;
        checked(gw_hand_state(world, hand, &state));
        printf("choice %d %u\n", hand, state.choice);
    }
}

static void named(Node *node, const char *name, int owner, int parent, const float *local) {
    snprintf(node->name, sizeof node->name, "%s", name);
    node->owner = owner;
    node->parent = parent;
    memcpy(node->local.m, local, sizeof node->local.m);
}

static void play(char *line) {
    static const float ONES[3] = {1, 1, 1};
    const char *words[256] = {"", "", "", ""};
    float all[256] = {0}, *n = all + 2;
    int count = 0;
    for (char *word = strtok(line, " \n"); word && count < 256; word = strtok(NULL, " \n")) {
        all[count] = strtof(word, NULL);
        words[count++] = word;
    }
    int key = (int)all[1];
    uint8_t packet[GW_MAX_PACKET];
    GwInput input = {0};
    GwCollider collider = {GW_BOX, {{0, 0, 0}, {0, 0, 0, 1}}, {n[0], n[1], n[2]}, n[1], 0};
    if (IS("joint")) {
        Node *node = &nodes[key][node_counts[key]++];
        named(node, words[2], key, (int)n[1], n + 2);
        checked(gw_model_add_node(model, node->name, node->parent, &node->local));
    } else if (IS("skin")) {
        joints[joint_count] = (uint32_t)n[0];
        memcpy(inverse_binds[joint_count++].m, n + 1, sizeof(GwMatrix));
    } else if (IS("bind")) {
        checked(gw_model_add_skin(model, joints, inverse_binds, joint_count));
        checked(gw_bind_hand(world, key, model, NULL));
        gw_model_free(model);
        model = gw_model_new();
        joint_count = 0;
    } else if (IS("rest")) {
        named(&rests[rest_count++], words[2], 0, 0, n + 1);
    } else if (IS("bone") || IS("node")) {
        named(&watched[watched_count++], words[2], key, IS("node"), n);
    } else if (IS("prop")) {
        checked(gw_add_prop(world, props[prop_count++] = key, strcmp(words[2], "-") ? words[2] : NULL, 0));
    } else if (IS("place")) {
        GwMatrix place = matrix(pose(n), ONES);
        checked(gw_place_prop(world, key, &place));
    } else if (IS("capsule")) {
        float ends[6] = {0, -n[0], 0, 0, n[0], 0};
        collider.kind = GW_CAPSULE;
        collider.point_count = 2;
        checked(gw_set_colliders(world, key, &collider, 1, ends, 2));
    } else if (IS("input")) {
        input = (GwInput){GW_HAS_GRIP | GW_HAS_AIM | GW_HAS_CONTROLS | (uint32_t)n[16] << 3, pose(n), pose(n + 7), n[14], n[15], 0};
        checked(gw_set_input(world, key, &input, NULL));
    } else if (IS("joints")) {
        GwPose tracked[GW_JOINTS];
        for (int joint = 0; joint < GW_JOINTS; joint++) tracked[joint] = pose(n + 7 * joint);
        checked(gw_set_input(world, key, &input, tracked));
    } else if (IS("packet")) {
        int length = 0;
        while (sscanf(words[2] + 2 * length, "%2hhx", packet + length) == 1) length++;
        checked(gw_read_packet(world, key, packet, length));
    } else if (IS("send")) {
        printf("packet ");
        for (int at = 0, length = checked(gw_write_packet(world, key, NULL, packet, sizeof packet)); at < length; at++) printf("%02x", packet[at]);
        puts("");
    } else if (IS("drive")) {
        GwVelocity velocity = {{0}, {0}};
        checked(gw_drive_prop(world, key, &velocity, n[0]));
        printf("drive %d", key);
        print_speeds(velocity);
        puts("");
    }
    else if (IS("box")) checked(gw_set_colliders(world, key, &collider, 1, NULL, 0));
    else if (IS("remove")) checked(gw_remove_prop(world, key));
    else if (IS("physical")) checked(gw_set_prop_option(world, key, GW_PHYSICAL, 1));
    else if (IS("grab")) checked(gw_grab(world, key, (uint32_t)n[0], words[3], -1));
    else if (IS("take")) checked(gw_take_away(world, key));
    else if (IS("layer")) checked(gw_set_layer(world, key, words[2], n[1]));
    else if (IS("part")) checked(gw_set_part(world, key, words[2], n[1], 0));
    else if (IS("frame")) frame(all[1]);
    else exit(2);
}

int main(int count, char **arguments) {
    static uint8_t pack[1 << 20];
    static char line[8192];
    world = gw_world_new(GW_AXES_GLTF, 1);
    model = gw_model_new();
    for (int at = 1; at < count; at++) {
        FILE *file = fopen(arguments[at], "rb");
        if (!file) return 2;
        if (at == 1) checked(gw_load_pack(world, pack, fread(pack, 1, sizeof pack, file)));
        while (at > 1 && fgets(line, sizeof line, file)) play(line);
        fclose(file);
    }
    gw_model_free(model);
    gw_world_free(world);
    return 0;
}
