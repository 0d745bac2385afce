//! Guards against `[f32; 3]` growing to 16 bytes on the device, which would move every later field and element.

use oxcl::prelude::*;

#[device]
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
struct Particle {
    at: [f32; 3],
    speed: [f32; 3],
    mass: f32,
    age: u8,
}

#[device]
fn moved(mut p: Particle, wind: Particle) -> Particle {
    for axis in 0..3 {
        p.at[axis] += p.speed[axis] + wind.speed[axis];
    }
    p.mass += wind.mass;
    p.age += wind.age;
    p
}

#[kernel]
fn advance(wind: Particle, particles: &mut [Particle], trail: &mut [[f32; 3]]) {
    let i = global_id(0);
    trail[i] = particles[i].at;
    particles[i] = moved(particles[i], wind);
}

fn particle(age: u8) -> Particle {
    let k = f32::from(age);
    Particle { at: [k, k + 0.25, k + 0.5], speed: [-k, 2.0 * k, 3.0 * k], mass: 100.0 + k, age }
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let start: Vec<Particle> = (0..37).map(particle).collect();
    let wind = particle(9);
    let dev = Device::best()?;
    let mut particles = dev.upload(&start)?;
    let mut trail = dev.zeros::<[f32; 3]>(36)?;

    // The slice starts one element in, so its offset must use the host's size too.
    advance::launch(&dev, 36, wind, particles.slice_mut(1..37), &mut trail)?;

    let mut expected = start.clone();
    expected[1..].iter_mut().for_each(|p| *p = moved(*p, wind));
    assert!(particles.to_vec()? == expected, "the device sees other fields than the host");
    assert_eq!(trail.to_vec()?, start[1..].iter().map(|p| p.at).collect::<Vec<_>>());
    Ok(())
}
