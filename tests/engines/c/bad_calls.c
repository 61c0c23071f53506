/* Every kind of bad call gives its code, and leaves the world usable: `bad_calls PACK`. */

#include <assert.h>
#include <gripwright.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static uint32_t floor_query(void *user, const float *point, float *nearest) {
    (void)user;
    nearest[0] = point[0];
    nearest[1] = 0;
    nearest[2] = point[2];
    return point[1] < 0;
}

int main(int count, char **arguments) {
    static uint8_t pack[1 << 20];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return 2;
    uint32_t length = fread(pack, 1, sizeof pack, file);
    fclose(file);

    assert(gw_version() == GW_VERSION && !gw_world_new(9, 1) && !gw_world_new(GW_AXES_GLTF, NAN));
    assert(gw_update(NULL, 0) == GW_BAD_ARGUMENT);
    gw_world_free(NULL);
    GwWorld *world = gw_world_new(GW_AXES_UNREAL, 100);
    assert(gw_add_prop(world, 1, "mug", 0) == GW_NO_PACK);
    assert(gw_load_pack(world, NULL, 5) == GW_BAD_ARGUMENT);
    for (uint32_t cut = 0; cut < length; cut += 97) assert(gw_load_pack(world, pack, cut) == GW_BAD_DATA);
    assert(gw_load_pack(world, pack, length) == 0);

    char text[8];
    assert(gw_add_prop(world, 1, "mgu", 0) == GW_NOT_FOUND);
    assert(gw_error(world, text, sizeof text) > 8 && strcmp(text, "the pac") == 0);
    assert(gw_add_prop(world, 0, "mug", 0) == GW_BAD_ARGUMENT && gw_add_prop(world, 1, "\xff", 0) == GW_BAD_ARGUMENT);
    assert(gw_add_prop(world, 1, "door", 0) == 0 && gw_add_prop(world, 1, "mug", 0) == GW_BAD_ARGUMENT);
    GwPart part;
    assert(gw_parts(world, 1, &part, 1) == GW_NO_ROOM && gw_prop_state(world, 1, NULL) == GW_BAD_ARGUMENT);
    assert(gw_name(world, GW_PROPS, 0, 99, text, sizeof text) == GW_NOT_FOUND && gw_name(world, 99, 0, 0, NULL, 0) == GW_BAD_ARGUMENT);
    GwCollider collider = {GW_CONVEX_HULL, {{0}, {0}}, {0}, 0, 3};
    assert(gw_set_colliders(world, 1, &collider, 1, NULL, 0) == GW_BAD_ARGUMENT);
    float bounds[6] = {-1, -1, -1, 1, 0, 1};
    assert(gw_set_query(world, 1, NULL, NULL, bounds) == GW_BAD_ARGUMENT && gw_set_query(world, 1, floor_query, NULL, bounds) == 0);
    assert(gw_release(world, 1) == GW_NOT_FOUND && gw_read_packet(world, 0, pack, 20) == GW_NOT_FOUND);

    GwModel *model = gw_model_new();
    GwMatrix nowhere = {{NAN}};
    uint32_t joint = 7;
    assert(gw_bind_hand(world, 1, model, NULL) == GW_REFUSED && gw_bind_hand(world, 1, model, "no rig") == GW_NOT_FOUND);
    assert(gw_model_add_node(model, "circle", 0, &nowhere) == 0 && gw_model_add_skin(model, &joint, &nowhere, 1) == GW_BAD_ARGUMENT);
    assert(gw_bind_hand(world, 1, model, NULL) == GW_BAD_ARGUMENT && gw_bind_hand(world, 9999, model, NULL) == GW_BAD_ARGUMENT);
    assert(gw_place_prop(world, 1, &nowhere) == 0 && gw_update(world, NAN) == 0);
    gw_model_free(model);
    gw_world_free(world);
    return 0;
}
