use glam::DVec4;

/// How an emitter behaves. Angles are degrees, times are seconds, and a pair is a range to pick from.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether it is on when nothing says otherwise.
    pub emitting: bool,
    /// Steady output per second, when nothing says otherwise.
    pub rate: f64,
    /// Releases at fixed times in each cycle.
    pub bursts: Vec<Burst>,
    /// The most particles alive at once.
    pub max_particles: f64,
    /// The length of one cycle.
    pub duration: f64,
    /// Whether another cycle follows each one.
    pub looping: bool,
    /// Whether a looping emitter begins with one cycle already simulated.
    pub prewarm: bool,
    /// The work after which prewarming stops short of a whole cycle, counted in moves of one particle.
    pub prewarm_budget: usize,
    /// Where particles are born.
    pub shape: Shape,
    /// The centre of the shape, in the bone's space.
    pub center: [f64; 2],
    /// The launch direction.
    pub rotation: f64,
    /// The full width of the fan of directions.
    pub angle: f64,
    /// The space that particles live in.
    pub space: Space,
    /// How long a particle lives.
    pub lifetime: [f64; 2],
    /// Launch speed, in units per second.
    pub speed: [f64; 2],
    /// Acceleration towards −y.
    pub gravity: f64,
    /// Exponential slowing, per second.
    pub drag: f64,
    /// A particle's side at birth.
    pub start_size: [f64; 2],
    /// A particle's side at death.
    pub end_size: [f64; 2],
    /// A particle's angle at birth.
    pub start_rotation: [f64; 2],
    /// A particle's angle at death.
    pub end_rotation: [f64; 2],
    /// Additional spin, in degrees per second.
    pub angular_velocity: [f64; 2],
    /// The colour over a particle's life, in ascending order.
    pub gradient: Vec<ColorStop>,
    /// For sparks, which point along their velocity: the seconds of travel added to their length.
    pub spark_stretch: Option<f64>,
}

/// A number of particles released at once.
#[derive(Clone, Copy, Debug)]
pub struct Burst {
    /// Seconds into the cycle.
    pub time: f64,
    /// How many.
    pub count: f64,
}

/// One colour of a gradient.
#[derive(Clone, Copy, Debug)]
pub struct ColorStop {
    /// The fraction of a particle's life.
    pub at: f64,
    /// Straight RGBA.
    pub color: [f64; 4],
}

/// Where particles are born.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// At the centre.
    Point,
    /// Anywhere in a disc, heading outwards.
    Circle {
        /// The disc's radius.
        radius: f64,
    },
    /// Anywhere in a rectangle.
    Box {
        /// Its size across the launch direction.
        width: f64,
        /// Its size along the launch direction.
        height: f64,
    },
    /// Along an opening, fanning out towards its ends.
    Cone {
        /// Half the opening.
        radius: f64,
    },
}

/// The space that particles live in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// They are left behind when the bone moves.
    World,
    /// They ride along with the bone.
    Local,
}

impl Default for Settings {
    /// The defaults of the OpenBone format.
    fn default() -> Self {
        Self {
            emitting: true,
            rate: 20.0,
            bursts: Vec::new(),
            max_particles: 200.0,
            duration: 1.0,
            looping: true,
            prewarm: false,
            prewarm_budget: 1 << 23,
            shape: Shape::Point,
            center: [0.0; 2],
            rotation: 90.0,
            angle: 30.0,
            space: Space::World,
            lifetime: [0.8, 1.2],
            speed: [80.0, 120.0],
            gravity: 0.0,
            drag: 0.0,
            start_size: [10.0, 14.0],
            end_size: [2.0, 4.0],
            start_rotation: [0.0; 2],
            end_rotation: [0.0; 2],
            angular_velocity: [0.0; 2],
            gradient: vec![ColorStop { at: 0.0, color: [1.0; 4] }, ColorStop { at: 1.0, color: [1.0, 1.0, 1.0, 0.0] }],
            spark_stretch: None,
        }
    }
}

impl Settings {
    /// How many particles to keep room for, so that a playing emitter does not allocate.
    pub fn capacity(&self) -> usize {
        (self.max_particles.ceil() as usize).min(crate::MAX_QUADS)
    }

    #[inline]
    pub(crate) fn color_at(&self, life_fraction: f64) -> DVec4 {
        let (Some(first), Some(last)) = (self.gradient.first(), self.gradient.last()) else { return DVec4::ONE };
        if life_fraction <= first.at {
            return first.color.into();
        }
        // There may be as many stops as particles.
        let below = self.gradient[1..].partition_point(|stop| stop.at < life_fraction);
        match &self.gradient[below..] {
            [lower, upper, ..] if life_fraction < last.at => {
                let (from, to) = (DVec4::from(lower.color), DVec4::from(upper.color));
                from + (to - from) * ((life_fraction - lower.at) / (upper.at - lower.at))
            }
            _ => last.color.into(),
        }
    }
}
