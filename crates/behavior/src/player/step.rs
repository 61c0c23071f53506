//! One step: input, callbacks, transitions, and then the pose.

use gripwright_runtime::Hand;

use super::{
    Player,
    blend_stack::Fade,
    body::read_joints,
    program::{Kind, Moment, Program, Transition},
};
use crate::{Input, ScriptError};

/// A sum of time steps may fall this many seconds short of the time that they stand for.
const ROUNDING: f32 = 1e-5;

type Outcome = Result<(), ScriptError>;

impl Player {
    pub(super) fn run(&mut self, input: &Input, mut hand: Option<&mut Hand>) -> Outcome {
        let program = &*self.blackboard.program.clone();
        self.read(program, input);
        self.script.begin_step(&mut self.blackboard)?;
        self.see(hand.as_deref());
        self.has_changed = self.blackboard.path.is_empty();
        if self.has_changed {
            self.enter(program, Fade::new(0, [0; 2], 0.0))?;
        }
        for depth in 0..self.blackboard.path.len() {
            self.call(self.blackboard.path[depth], Moment::PreUpdate)?;
        }
        self.change(program)?;

        self.mix.advance(self.blackboard.seconds);
        self.clips.advance(&mut self.mix, &mut self.blackboard);
        self.body.pose(&self.mix, &self.clips, &mut self.blackboard, hand.as_deref_mut());
        self.see(hand.as_deref());
        for depth in (0..self.blackboard.path.len()).rev() {
            self.call(self.blackboard.path[depth], Moment::Generate)?;
        }
        Ok(())
    }

    /// A control sets its variable only as it moves, so that a value set otherwise lasts till then.
    fn read(&mut self, program: &Program, input: &Input) {
        self.blackboard.camera_forward = input.camera_forward;
        for (index, variable) in program.variables.iter().enumerate() {
            let readings =
                variable.bindings.iter().map(|binding| input.read(binding, self.body.side()));
            let furthest =
                readings.reduce(|best, reading| if reading.0 > best.0 { reading } else { best });
            let share = furthest.map(|(_, share)| share);
            if let Some(share) = share.filter(|_| share != self.shares[index]) {
                let [low, high] = variable.range;
                self.blackboard.set(index, low * (1.0 - share) + high * share);
            }
            self.shares[index] = share;
        }
    }

    fn see(&mut self, hand: Option<&Hand>) {
        if let Some(hand) = hand.filter(|_| self.body.side().is_some()) {
            read_joints(hand, &mut self.blackboard);
        }
    }

    fn call(&mut self, node: usize, moment: Moment) -> Outcome {
        let function = self.blackboard.program.nodes[node].callbacks[moment as usize];
        function.map_or(Ok(()), |function| self.script.call(function, node, &mut self.blackboard))
    }

    /// Each event that waits can cause one transition, and a step can have one that needs no event.
    /// What their callbacks fire waits for the next step, so no graph can go round for ever.
    fn change(&mut self, program: &Program) -> Outcome {
        let blackboard = &mut self.blackboard;
        for (timer, condition) in self.timers.iter_mut().zip(&program.conditions) {
            *timer =
                if condition.holds(&blackboard.values) { *timer + blackboard.seconds } else { 0.0 };
        }
        let before_end = blackboard.waiting.len();
        if let Some(entry) = self.mix.entries.last_mut()
            && let Some(playing) = self.clips.of(entry.leaf)
            && let Some(event) =
                playing.ending(&mut entry.head, blackboard.seconds, &blackboard.values)
        {
            blackboard.fire(event);
        }
        let count = blackboard.waiting.len();
        let mut index = 0;
        let mut weighted = count;
        let mut needs_event = false;
        while index < weighted.max(1) {
            let event = self.blackboard.waiting[..weighted].get(index).map(|event| &**event);
            let Some((fade, takes_event)) = self.next(program, event, needs_event) else {
                index += 1;
                continue;
            };
            self.has_changed = true;
            self.exit(fade.depth + 1)?;
            self.enter(program, fade)?;
            index += usize::from(takes_event);
            needs_event |= !takes_event;
            // The end of a clip that was left is not that of the new one.
            weighted = before_end;
        }
        self.blackboard.waiting.drain(..count);
        Ok(())
    }

    /// The change that the outermost machine or selector wants, and whether it is for the event.
    fn next(
        &self,
        program: &Program,
        event: Option<&str>,
        needs_event: bool,
    ) -> Option<(Fade, bool)> {
        self.blackboard.path.windows(2).enumerate().find_map(|(depth, pair)| {
            let parent = pair[0];
            let from = pair[1];
            let (to, seconds, takes_event) = match &program.nodes[parent].kind {
                Kind::Machine(all) => {
                    let mut open =
                        all.iter().filter(|transition| transition.event.is_some() || !needs_event);
                    let applying =
                        open.find(|transition| self.applies(program, transition, from, event))?;
                    (applying.to, applying.blend_s, applying.event.is_some())
                }
                Kind::Selector { once: false, blend_s, .. } if !needs_event => {
                    (self.first_child(program, parent).filter(|&to| to != from)?, *blend_s, false)
                }
                _ => return None,
            };
            Some((Fade::new(depth, [from, to], seconds), takes_event))
        })
    }

    fn applies(
        &self,
        program: &Program,
        candidate_transition: &Transition,
        state: usize,
        event: Option<&str>,
    ) -> bool {
        let is_met = |index: usize| {
            let condition = &program.conditions[index];
            condition.holds(&self.blackboard.values)
                && self.timers[index] + ROUNDING >= condition.for_s
        };
        candidate_transition.from.map_or(candidate_transition.to != state, |from| from == state)
            && (candidate_transition.event.is_none()
                || candidate_transition.event.as_deref() == event)
            && candidate_transition.conditions.clone().all(is_met)
    }

    /// The child that a node would start in now.
    fn first_child(&self, program: &Program, node: usize) -> Option<usize> {
        let node = &program.nodes[node];
        let index = match node.kind {
            Kind::Leaf => return None,
            Kind::Selector { variable: Some(selector_variable), .. } => {
                self.blackboard.values[selector_variable].round() as usize
            }
            _ => 0,
        };
        Some(node.children.start + index.min(node.children.len() - 1))
    }

    /// Enters the fade's new child, and goes on down to a leaf. A selector chooses after its own
    /// callback, which may therefore set its variable.
    pub(super) fn enter(&mut self, program: &Program, fade: Fade) -> Outcome {
        let mut node = fade.to;
        loop {
            self.blackboard.path.push(node);
            self.call(node, Moment::Enter)?;
            let Some(child) = self.first_child(program, node) else { break };
            node = child;
        }
        let head = self.clips.of(node).map(|playing| playing.start(&self.blackboard.values));
        self.mix.begin(node, head.unwrap_or_default(), fade);
        Ok(())
    }

    /// Leaves all but the outermost so many nodes, from the leaf up.
    fn exit(&mut self, kept: usize) -> Outcome {
        for depth in (kept..self.blackboard.path.len()).rev() {
            self.call(self.blackboard.path[depth], Moment::Exit)?;
            self.blackboard.path.pop();
        }
        Ok(())
    }
}
