-- Select a state in the graph, and choose these functions under Callbacks.
-- The editor reads this file again whenever it is saved.
--
-- Variables: get_variable(name), set_variable(name, value)
-- The graph: fire_event(name), is_node_active(name), time_step()
-- Bones:     find_bone(name), model_from_bone(bone)
-- The world: world_from_model(), set_world_from_model(transform), camera_forward()

-- The callbacks share what is declared here.
local seconds = 0

--- Called as the state is entered.
function on_enter()
    seconds = 0
end

--- Called in each step, before transitions are taken.
function on_pre_update()
    seconds = seconds + time_step()
end

--- Called in each step, once the bones are posed.
function on_generate()
end

--- Called as the state is left. The editor shows what is printed.
function on_exit()
    print("left after", seconds, "s")
end
