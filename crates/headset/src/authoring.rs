//! Authoring from inside the headset: input goes in, and commands and the stage's input come out.
//!
//! All of it is in tracking space, so the panel and the tools go wherever the player does.

use glam::Mat4;
use gripwright_authoring::Command;
use gripwright_render::{Scene, TextRasterizer};
use gripwright_runtime::{Id, Input, Side, internal::Rigid};
use gripwright_stage::Stage;
use gripwright_xr::Frame;

use crate::{
    HeadsetCommand, HeadsetSnapshot,
    hand_input::{HandInput, rigid},
    panel::{Action, Panel},
    pointer::Pointer,
    tool::Tool,
    tool_kind::ToolKind,
    wrist::{Choice, Wrist, menu, next_steered, with_steering},
};

/// How long a kept result is shown while the editor has not answered. The old grip shows after that.
const MAX_PREVIEW_SECONDS: f32 = 2.0;

pub struct Authoring {
    hand_inputs: [HandInput; 2],
    pointers: [Pointer; 2],
    head: Rigid,
    wrist: Wrist,
    tool: Option<Tool>,
    /// A tool whose result is shown until the stage has it, with the seconds since it was kept.
    kept: Option<(Tool, f32)>,
    /// The wrist panel or the tool's card, as it is shown.
    panel: Option<Panel>,
    rasterizer: TextRasterizer,
    choice: Option<Choice>,
    /// The stage's, until the panel changes it.
    steered: Option<Id>,
    /// How many commands have been sent, and the count at the last one that was an edit.
    commands_sent: u64,
    edited: u64,
    /// The hand that gets the chosen grip, once no edit is on its way.
    receiving_hand: Option<Side>,
    /// The hands whose squeeze was meant for a panel or a tool, and must not grab.
    muted: [bool; 2],
    /// In this frame.
    tool_ended: bool,
    /// Since they were last taken.
    commands: Vec<HeadsetCommand>,
    ticks: [bool; 2],
    wants_recentre: bool,
}

impl Authoring {
    pub(super) fn new(snapshot: &HeadsetSnapshot) -> Self {
        Self {
            hand_inputs: Side::ALL.map(|side| HandInput::new(&snapshot.compiled, side)),
            pointers: Default::default(),
            head: Rigid::IDENTITY,
            wrist: Wrist::default(),
            tool: None,
            kept: None,
            panel: None,
            rasterizer: TextRasterizer::new(),
            choice: None,
            steered: None,
            commands_sent: snapshot.answers.count,
            edited: 0,
            receiving_hand: None,
            muted: [false; 2],
            tool_ended: false,
            commands: Vec::new(),
            ticks: [false; 2],
            wants_recentre: false,
        }
    }

    /// Gives what is left of the input for the stage.
    pub(super) fn step(
        &mut self,
        stage: &mut Stage,
        snapshot: &HeadsetSnapshot,
        frame: &Frame,
    ) -> [Input; 2] {
        for (sense, controller) in self.hand_inputs.iter_mut().zip(&frame.controllers) {
            sense.update(&snapshot.compiled, frame.seconds, controller);
        }
        self.head = frame.head.map_or(self.head, rigid);
        self.tool_ended = false;
        self.steered = stage.steered();
        self.follow_selection(snapshot);
        self.tool.take_if(|tool| !tool.can_continue(snapshot));
        self.follow_kept(frame.seconds, snapshot);

        if self.tool.is_none() {
            let is_near = self.pointers.iter().any(|pointer| pointer.is_near);
            self.wrist.follow(frame.seconds, self.head, &self.hand_inputs, stage.hands(), is_near);
        }
        self.panel = self.lay_out(snapshot);
        if let Some((side, action)) = self.pressed(frame.seconds) {
            self.ticks[side as usize] = true;
            self.act(action, side, snapshot);
            self.panel = self.lay_out(snapshot);
        }

        stage.steer(self.steered);
        stage.reload(&snapshot.compiled, self.choice.map(|choice| choice.prop));
        let receiving_hand = self.receiving_hand.take_if(|_| snapshot.answers.count >= self.edited);
        if let Some(side) = receiving_hand {
            let grip = self.choice.and_then(|choice| choice.grip);
            if !grip.is_some_and(|grip| stage.take(side, grip)) {
                stage.release(side);
            }
        }
        // The stage's hand holds the prop too, so that it is in place when the tool closes.
        if let Some(tool) = &self.tool
            && let Some(grip) = tool.carried_grip(snapshot)
            && stage.hand(tool.side).held() != Some(grip)
        {
            stage.take(tool.side, grip);
        }
        Side::ALL.map(|side| self.input_for_stage(side, stage.hand(side).held().is_some()))
    }

    fn follow_kept(&mut self, seconds: f32, snapshot: &HeadsetSnapshot) {
        let Some((tool, waited)) = &mut self.kept else { return };
        *waited += seconds;
        tool.ease(seconds, &self.hand_inputs[tool.side as usize]);
        let is_made = snapshot.answers.count >= self.edited;
        if is_made && tool.meet_stage(seconds, snapshot) || *waited > MAX_PREVIEW_SECONDS {
            self.kept = None;
        }
    }

    /// The tool whose hands and prop are shown in place of the stage.
    fn shown_tool(&self) -> Option<&Tool> {
        self.tool.as_ref().or(self.kept.as_ref().map(|(tool, _)| tool))
    }

    /// While commands are on their way, the editor's selection is older than the headset's.
    fn follow_selection(&mut self, snapshot: &HeadsetSnapshot) {
        // An earlier session's last commands are counted too.
        self.commands_sent = self.commands_sent.max(snapshot.answers.count);
        let library = &snapshot.library;
        let is_current = snapshot.answers.count >= self.commands_sent;
        let chosen = self.choice.into_iter().flat_map(|choice| [choice.id(), choice.prop]);
        let mut ids = snapshot.selected.filter(|_| is_current).into_iter().chain(chosen);
        self.choice = ids
            .find_map(|id| Choice::of(library, id))
            .or_else(|| library.props.first().map(|prop| Choice::first_of(prop)));
    }

    fn lay_out(&self, snapshot: &HeadsetSnapshot) -> Option<Panel> {
        if let Some(tool) = &self.tool {
            return Some(tool.card(&self.hand_inputs));
        }
        let (side, world_from_panel) = self.wrist.open?;
        let note = match snapshot.answers.status.as_str() {
            _ if snapshot.answers.count < self.edited => "Working…".into(),
            "" => format!("Press with your {} finger or ray.", side.other()),
            said => said.into(),
        };
        let user = &self.hand_inputs[side.other() as usize];
        let menu = menu(Panel::new(world_from_panel), snapshot, self.choice, user);
        Some(with_steering(menu, snapshot, self.steered).note(note, 3))
    }

    /// What was pressed, and the hand that it is for.
    fn pressed(&mut self, seconds: f32) -> Option<(Side, Action)> {
        let wearer = self.wrist.open.map(|(side, _)| side);
        let pressed = Side::ALL.map(|side| {
            let pointer = &mut self.pointers[side as usize];
            let Some(panel) = self.panel.as_ref().filter(|_| wearer != Some(side)) else {
                *pointer = Pointer::default();
                return None;
            };
            Some((side, pointer.follow(panel, &self.hand_inputs[side as usize])?))
        });
        let by_control = match (&mut self.tool, wearer) {
            (Some(tool), _) => {
                let helper = tool.side.other();
                let on_card = self.pointers[helper as usize].is_on_panel();
                tool.follow(seconds, &self.hand_inputs, on_card).map(|action| (helper, action))
            }
            (None, Some(side)) => self.hand_inputs[side as usize].flicked().map(|stick| {
                let action = match stick.x.abs() > stick.y.abs() {
                    true => Action::StepProp(stick.x.signum() as isize),
                    false => Action::StepGrip(-stick.y.signum() as isize),
                };
                (side.other(), action)
            }),
            (None, None) => None,
        };
        by_control.or(pressed[0]).or(pressed[1])
    }

    fn act(&mut self, action: Action, side: Side, snapshot: &HeadsetSnapshot) {
        let choice = self.choice;
        let library = &snapshot.library;
        match (action, &mut self.tool) {
            (Action::StepProp(by), _) => {
                self.try_on(choice.and_then(|now| now.stepped_by_props(library, by)), side);
            }
            (Action::StepGrip(by), _) => {
                self.try_on(choice.and_then(|now| now.stepped_by_grips(library, by)), side);
            }
            (Action::StepSteered(by), _) => self.steered = next_steered(snapshot, self.steered, by),
            (Action::Begin(kind), _) => {
                let tool = Tool::begin(
                    kind,
                    &self.hand_inputs[side as usize],
                    choice,
                    snapshot,
                    self.head,
                );
                self.set_tool(tool);
            }
            (Action::Mirror, _) => {
                if let Some(grip) = choice.and_then(|choice| choice.grip) {
                    self.edit(HeadsetCommand::Run(Command::Mirror { grip, from: side }));
                }
            }
            (Action::Undo, _) => self.edit(HeadsetCommand::Run(Command::Undo)),
            (Action::Redo, _) => self.edit(HeadsetCommand::Run(Command::Redo)),
            (Action::Recentre, _) => self.wants_recentre = true,
            (Action::Countdown, Some(tool)) => tool.count_down(),
            (Action::Reset, Some(tool)) => tool.reset(),
            (Action::Keep | Action::KeepBoth, Some(tool)) => {
                let side = tool.side;
                let both = action == Action::KeepBoth;
                if let Some(change) = tool.keep(&self.hand_inputs[side as usize], snapshot, both) {
                    let is_in_hand = tool.carried_grip(snapshot).is_some();
                    self.receiving_hand =
                        (!is_in_hand && tool.kind != ToolKind::Calibrate).then_some(side);
                    self.edit(HeadsetCommand::Run(Command::from(change)));
                    let kept = self.tool.take_if(|tool| tool.kind != ToolKind::Capture);
                    self.set_tool(None);
                    self.kept = kept.map(|tool| (tool, 0.0));
                }
            }
            (Action::Cancel, _) => self.set_tool(None),
            (Action::Countdown | Action::Reset | Action::Keep | Action::KeepBoth, None) => {}
        }
    }

    fn set_tool(&mut self, tool: Option<Tool>) {
        self.receiving_hand.take_if(|_| tool.is_some());
        self.tool = tool;
        self.wrist = Wrist::default();
        self.pointers = Default::default();
        self.tool_ended = self.tool.is_none();
        self.kept = None;
    }

    fn try_on(&mut self, choice: Option<Choice>, side: Side) {
        if let Some(choice) = choice {
            self.select(choice, side);
            self.receiving_hand = Some(side);
        }
    }

    fn select(&mut self, choice: Choice, side: Side) {
        self.choice = Some(choice);
        self.commands_sent += 1;
        self.commands.push(HeadsetCommand::Select(choice.id(), side));
    }

    fn edit(&mut self, command: HeadsetCommand) {
        self.commands_sent += 1;
        self.edited = self.commands_sent;
        self.commands.push(command);
    }

    /// A grip that a hand takes becomes the selection.
    pub(super) fn notice_grab(&mut self, side: Side, grip: Id, snapshot: &HeadsetSnapshot) {
        self.ticks[side as usize] = true;
        let is_new = self.choice.is_none_or(|choice| choice.grip != Some(grip))
            || snapshot.answers.count >= self.commands_sent && snapshot.selected != Some(grip);
        if let Some(choice) = Choice::of(&snapshot.library, grip).filter(|_| is_new) {
            self.select(choice, side);
        }
    }

    fn input_for_stage(&mut self, side: Side, holds: bool) -> Input {
        let sense = &self.hand_inputs[side as usize];
        let muted = &mut self.muted[side as usize];
        // A bare hand closes three fingers to point, well before it gets to the panel.
        let is_pressing = self.pointers[side as usize].is_on_panel()
            || sense.is_bare && self.wrist.open.is_some_and(|(wearer, _)| wearer != side);
        let was_pulling = sense.pull.is_on && !sense.pull.began;
        *muted = self.tool.is_some()
            || self.tool_ended
            || if was_pulling { *muted } else { is_pressing };
        let mut input = sense.input;
        input.grab = muted.then_some(false).or(input.grab);
        // A ray that misses the panel must not pull in what is behind it. A held prop follows the aim.
        input.world_from_aim.take_if(|_| self.panel.is_some() && !holds);
        input
    }

    /// Whether a hand's stick is kept from the stage: it steps through the panel, or a tool is open.
    pub(super) fn has_stick(&self, side: Side) -> bool {
        self.tool.is_some() || self.wrist.open.is_some_and(|(wearer, _)| wearer == side)
    }

    /// The commands that were made, and the controllers that should tick.
    pub(super) fn take_results(&mut self) -> (Vec<HeadsetCommand>, [bool; 2]) {
        (std::mem::take(&mut self.commands), std::mem::take(&mut self.ticks))
    }

    /// Whether Recentre has been pressed since this was last asked.
    pub(super) fn take_recentre(&mut self) -> bool {
        std::mem::take(&mut self.wants_recentre)
    }

    /// Brings an open tool in front of the head, as the stage has been.
    pub(super) fn recentre(&mut self, head: Rigid) {
        if let Some(tool) = &mut self.tool {
            tool.recentre(head);
        }
    }

    /// Adds the panel to the stage's scene. A tool shows only the hands and its own prop.
    pub(super) fn add_to_scene(
        &mut self,
        scene: &mut Scene,
        snapshot: &HeadsetSnapshot,
        world_from_tracking: Mat4,
    ) {
        if let Some(tool) = self.shown_tool() {
            let mut objects = tool.objects(&self.hand_inputs, snapshot);
            let nodes = objects.iter_mut().flat_map(|object| &mut object.posed.world_from_node);
            nodes.for_each(|node| *node = world_from_tracking * *node);
            *scene = Scene { objects, ground: scene.ground, ..Scene::default() };
        }
        let Some(panel) = &self.panel else { return };
        let hovered = self.pointers.each_ref().map(|pointer| pointer.hovered);
        let first = scene.ui_quads.len();
        scene.ui_quads.extend(panel.ui_quads(&mut self.rasterizer, &hovered));
        scene
            .ui_quads
            .extend(self.pointers.iter().flat_map(|it| it.ui_quads(panel, self.head.position)));
        for sign in &mut scene.ui_quads[first..] {
            sign.world_from_quad = world_from_tracking * sign.world_from_quad;
        }
    }

    /// Where a button is, if it is shown and can be pressed. It faces along its +Z.
    pub fn world_from_button(&self, label: &str) -> Option<Rigid> {
        self.panel.as_ref()?.world_from_button(label)
    }

    /// The names and notes that are shown.
    pub fn texts(&self) -> Vec<&str> {
        self.panel.iter().flat_map(Panel::texts).collect()
    }

    /// Where the prop is that is being captured, nudged or aimed.
    pub fn world_from_prop(&self) -> Option<Rigid> {
        let tool = self.shown_tool()?;
        tool.world_from_prop(&self.hand_inputs[tool.side as usize])
    }
}
