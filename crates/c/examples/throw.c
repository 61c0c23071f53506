/* A hand takes the starter's ball and throws it. docs/reference/c.md says how to build and run this. */

#include <gripwright.h>
#include <stdio.h>
#include <stdlib.h>

enum { RIGHT_HAND = 1, BALL = 1 };

static GwWorld *world;

static int checked(int result) {
    char cause[256];
    if (result >= 0) return result;
    gw_error(world, cause, sizeof cause);
    fprintf(stderr, "%s\n", cause);
    exit(1);
}

static GwMatrix translation(float x, float y, float z) {
    return (GwMatrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}

/* A game passes its own model's nodes and skins. This is a flat right hand. */
static void bind_hand(void) {
    const char *fingers[] = {"thumb", "index", "middle", "ring", "little"};
    GwModel *model = gw_model_new();
    GwMatrix place = translation(0, 0, 0);
    int wrist = gw_model_add_node(model, "hand_r", -1, &place);
    for (int finger = 0; finger < 5; finger++) {
        for (int bone = 0, parent = wrist; bone < 4; bone++) {
            char name[32];
            snprintf(name, sizeof name, "%s_0%d_r", fingers[finger], bone + 1);
            if (finger == 0) place = bone == 0 ? translation(-0.025f, -0.012f, -0.03f) : translation(-0.02f, -0.008f, -0.024f);
            else place = bone == 0 ? translation(0.02f * finger - 0.048f, 0, -0.09f) : translation(0, -0.004f, 0.009f * bone - 0.048f);
            parent = gw_model_add_node(model, name, parent, &place);
        }
    }
    checked(gw_bind_hand(world, RIGHT_HAND, model, NULL));
    gw_model_free(model);
}

int main(int count, char **arguments) {
    static uint8_t pack[1 << 22];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return fputs("usage: throw PACK\n", stderr), 2;
    uint32_t length = fread(pack, 1, sizeof pack, file);
    fclose(file);

    world = gw_world_new(GW_AXES_GLTF, 1);
    checked(gw_load_pack(world, pack, length));
    bind_hand();
    GwMatrix place = translation(0, 1, 0);
    checked(gw_add_prop(world, BALL, "ball", 0));
    checked(gw_place_prop(world, BALL, &place));

    for (int frame = 0; frame < 100; frame++) {
        GwInput input = {.flags = GW_HAS_GRIP | GW_HAS_CONTROLS, .grip = {{0, 1, 0}, {0, 0, 0, 1}}};
        input.grip.position[2] = frame > 60 ? -0.02f * (frame - 60) : 0;
        input.squeeze = frame > 20 && frame < 90;
        checked(gw_set_input(world, RIGHT_HAND, &input, NULL));
        checked(gw_update(world, 0.01f));

        /* A game copies these into its scene. */
        GwMatrix world_from_wrist;
        GwBone bones[32];
        GwPropState ball;
        checked(gw_hand_pose(world, RIGHT_HAND, 0, &world_from_wrist, bones, 32));
        checked(gw_prop_state(world, BALL, &ball));

        GwEvent events[16];
        for (int at = 0, all = checked(gw_events(world, events, 16)); at < all; at++) {
            char grip[64];
            checked(gw_name(world, GW_GRIP_BY_ID, 0, events[at].id, grip, sizeof grip));
            if (events[at].kind == GW_GRAB) printf("Grabbed by %s\n", grip);
            if (events[at].kind == GW_THROW) printf("Thrown at %.1f m/s\n", -events[at].velocity.linear[2]);
        }
    }
    gw_world_free(world);
    return 0;
}
