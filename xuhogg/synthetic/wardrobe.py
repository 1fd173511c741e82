"""The walker in many builds, poses and clothes: the people that the detector learns from."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from PIL import Image

from xuhogg.synthetic import gait
from xuhogg.synthetic.gait import DARK, SHIRT, SKIN, TROUSERS, Manner
from xuhogg.synthetic.sprites import SIDE, Cone, render
from xuhogg.synthetic.textures import log_uniform, random_colour

SHOES, SLEEVES, LINING, BAG, HAT, BROW = range(4, 10)  # further materials; DARK is the hair
AHEAD, LEFT, UP = np.eye(3)
GROUND = -0.52 * UP  # from the hips

Joints = dict[str, np.ndarray]


def random_person(rng: Generator, side: int = SIDE) -> Image.Image:
    parts = cyclist(rng) if rng.random() < 0.04 else random_body(rng, random_manner(rng))
    palette = random_palette(rng)
    if rng.random() < 0.03:  # all of one colour, as against the light
        palette[:] = palette[SHIRT]
    return render(rng, parts, palette, side)


def random_body(rng: Generator, manner: Manner) -> list[Cone]:
    broad, legs = rng.uniform(0.85, 1.2), rng.uniform(0.9, 1.08)
    at = {}
    for name, (joint,) in gait.joints(rng.random(1), manner).items():
        at[name] = joint * (1, broad, legs if joint[2] < 0 else 1)
    girth = rng.triangular(0.88, 1.12, 1.5)
    return clothed(rng, at, girth) + head(rng, at) + luggage(rng, at, girth)


def random_manner(rng: Generator) -> Manner:
    """Mostly walking or standing; some arms carry, point or hold a phone."""
    stride = rng.choice([rng.uniform(0, 0.25), rng.uniform(0.5, 1.25), 1.6], p=[0.3, 0.67, 0.03])
    busy = rng.random(2) < (0.5 if stride < 0.3 else 0.25)
    busy[1] |= busy[0] and rng.random() < 0.4
    raised = rng.random(2) < 0.05
    return Manner(
        stride=stride,
        stance=rng.uniform(-2, 6) if stride < 0.3 else rng.uniform(-3.5, 1),
        crouch=rng.uniform(10, 85) if stride < 0.3 and rng.random() < 0.13 else 0,
        stoop=rng.uniform(10, 45) if rng.random() < 0.06 else rng.normal(1, 4),
        reach=tuple(rng.normal(0, 8, 2) + raised * rng.uniform(30, 140, 2)),
        spread=tuple(rng.uniform(-2, 9, 2) + (busy | raised) * rng.exponential(8, 2)),
        elbows=tuple(rng.normal(-5, 8, 2) + busy * rng.uniform(20, 130, 2)),
        fold=tuple(rng.normal(0, 6, 2) + busy * rng.uniform(0, 60, 2)),
    )


def clothed(rng: Generator, at: Joints, girth: float) -> list[Cone]:
    """The parts of `gait.EACH_SIDE`, with sleeves, trousers and a hem of any length."""
    sleeve = rng.choice([0.05, rng.uniform(0.5, 1.1), 1.75], p=[0.06, 0.32, 0.62])
    trouser = rng.choice([rng.uniform(0.4, 1.4), 2], p=[0.22, 0.78])
    covered = {"shoulder": sleeve, "elbow": sleeve - 1, "hip": trouser, "knee": trouser - 1}
    baggy = rng.uniform(0, 0.014)
    hem = rng.choice([0, rng.uniform(0.05, 0.3), rng.uniform(0.4, 1.4)], p=[0.3, 0.52, 0.18])
    skirt = SHIRT if hem < 0.4 or rng.random() < 0.6 else TROUSERS
    parts = []
    for side in ("left", "right"):
        for a, b, r0, r1, material in gait.EACH_SIDE:
            start, end = at[f"{side} {a}"], at[f"{side} {b}"]
            if a not in covered:
                trunk = material == SHIRT
                size = girth if trunk else 1.05
                parts.append(Cone(start, end, r0 * size, r1 * size**0.7, SHIRT if trunk else SHOES))
                continue
            r0, r1, share = r0 * girth**0.6, r1 * girth**0.6, min(covered[a], 1)
            if share < 1:
                parts.append(Cone(start, end, 0.88 * r0, 0.78 * r1, SKIN))
            if share > 0:
                cuff = start + share * (end - start)
                cloth = TROUSERS if a in ("hip", "knee") else SLEEVES
                top = r0 + baggy * (a in ("knee", "elbow"))
                parts.append(Cone(start, cuff, top, r0 + share * (r1 - r0) + baggy, cloth))
        if hem:
            hip, knee = at[f"{side} hip"], at[f"{side} knee"]
            for x in (-0.025, 0.025):  # thin cones side by side end in a straighter edge
                for y in (-0.7, 0.35 + 0.4 * hem):
                    out = girth * (x * AHEAD + y * hip[1] * LEFT)
                    edge = hip + hem * (knee - hip) + out
                    parts.append(Cone(at[f"{side} waist"] + out / 2, edge, 0.045, 0.042, skirt))
    chest, waist = ((at[f"left {name}"] + at[f"right {name}"]) / 2 for name in ("chest", "waist"))
    parts.append(Cone(at["left shoulder"], at["neck"], 0.03, 0.03, SHIRT))
    parts.append(Cone(at["right shoulder"], at["neck"], 0.03, 0.03, SHIRT))
    parts.append(Cone(chest, waist, 0.063 * girth**0.7, 0.058 * girth**1.2, SHIRT))
    if rng.random() < 0.3:  # an open jacket, a tie or a scarf
        r = rng.uniform(0.015, 0.04)
        front = (0.07 * girth - r) * AHEAD
        parts.append(Cone(chest + front + 0.03 * UP, waist + front, r, r, LINING))
    return parts


def head(rng: Generator, at: Joints) -> list[Cone]:
    """The parts of `gait.TRUNK`, turned and sized anew, with a face, and hair, a hat or a hood."""
    size = rng.uniform(1.05, 1.3) if rng.random() < 0.07 else rng.uniform(0.83, 1.03)  # a child?
    turn = rng.normal(0, 0.5)
    face, ear = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0]])
    crown = at["crown"] + rng.normal(0, 0.008, 3) + 0.005 * UP

    def cone(start: np.ndarray, end: np.ndarray, r0: float, r1: float, material: int) -> Cone:
        return Cone(crown + size * start, crown + size * end, size * r0, size * r1, material)

    hair, scalp = rng.uniform(0.047, 0.058), 0.012 * UP - 0.01 * face
    drop = rng.uniform(0.05, 0.17) if rng.random() < 0.3 else rng.uniform(0.005, 0.035)
    eyes = 0.04 * face - 0.006 * UP
    parts = [
        Cone(at["neck"], crown - 0.03 * UP, 0.029, 0.027, SKIN),
        cone(0.016 * face - 0.04 * UP, 0 * UP, 0.034, 0.049, SKIN),
        cone(eyes + 0.018 * ear, eyes - 0.018 * ear, 0.009, 0.009, BROW),
        cone(scalp, -(0.02 + drop / 4) * face - drop * UP, hair, hair * rng.uniform(0.6, 1), DARK),
    ]
    if rng.random() < 0.13:
        parts.append(cone(0.02 * UP, 0.02 * UP + rng.uniform(0, 0.06) * face, 0.055, 0.02, HAT))
    if rng.random() < 0.25:  # a collar, or a hood up or down
        top = scalp - 0.01 * face if rng.random() < 0.25 else -0.08 * UP - 0.025 * AHEAD
        parts.append(cone(top, -0.11 * UP - 0.04 * AHEAD, rng.uniform(0.04, 0.06), 0.05, SHIRT))
    return parts


def luggage(rng: Generator, at: Joints, girth: float) -> list[Cone]:
    """Perhaps a rucksack, and perhaps a bag in the hand or at the hip."""
    parts = []
    if rng.random() < 0.2:
        r, drop = rng.uniform(0.035, 0.06), rng.uniform(0.06, 0.15) * UP
        for side in ("left", "right"):
            top = at[f"{side} chest"] * (1, 0.6, 0.9) - (0.045 * girth + r / 2) * AHEAD
            strap = at[f"{side} chest"] * (1, 1.4, 1) + 0.055 * girth * AHEAD
            parts.append(Cone(top, top - drop, r, 1.15 * r, BAG))
            parts.append(Cone(strap + 0.03 * UP, strap - 0.08 * UP, 0.011, 0.009, BAG))
    if rng.random() < 0.3:
        side, (long, deep) = rng.choice(["left", "right"]), rng.uniform(0.015, 0.06, 2)
        held = at[f"{side} hand"] - 0.05 * UP
        top = held if rng.random() < 0.55 else at[f"{side} waist"] * (1, 3.6, 1)
        parts.append(Cone(top, at[f"{side} shoulder"] if top is not held else top, 0.01, 0.01, BAG))
        along = AHEAD + rng.normal(0, 0.5) * LEFT
        for k in (-1, 0, 1):
            edge = top + k * long * along
            parts.append(Cone(edge, edge - 2 * deep * UP, 0.028, 0.032, BAG))
    return parts


def bicycle(rng: Generator) -> list[Cone]:
    hubs = GROUND + np.array([(-0.3, 0, 0.19), (0.3, 0, 0.19)])
    saddle, bars, crank = GROUND + np.array([(-0.13, 0, 0.55), (0.2, 0, 0.6), (0, 0, 0.17)])
    angles = np.linspace(0, 2 * np.pi, 11)[:, None]
    rim, r = 0.19 * (np.cos(angles) * AHEAD + np.sin(angles) * UP), log_uniform(rng, 0.006, 0.03)
    parts = [Cone(hub + a, hub + b, r, r, DARK) for hub in hubs for a, b in zip(rim, rim[1:])]
    frame = [crank, hubs[0], saddle, crank, bars, hubs[1]]
    parts += [Cone(a, b, r, r, LINING) for a, b in zip(frame, frame[1:])]
    return [
        *parts,
        Cone(saddle, saddle + 0.08 * AHEAD, 0.02 + r, 0.02, 1),
        Cone(bars - 0.15 * LEFT, bars + 0.15 * LEFT, r, r, 1),
    ]


def cyclist(rng: Generator) -> list[Cone]:
    """Rider and bicycle are one body, or the net would learn that wheels rule a person out."""
    reach = rng.uniform(25, 55)
    manner = Manner(0.6, 3, rng.uniform(30, 50), rng.uniform(5, 60), (reach, reach), (8, 8))
    move = 0.13 * AHEAD - 0.05 * UP  # which puts the saddle under the hips
    wheels = [replace(part, start=part.start + move, end=part.end + move) for part in bicycle(rng)]
    return random_body(rng, manner) + wheels


def random_palette(rng: Generator) -> np.ndarray:
    """A colour for each material, (10, 3)."""
    palette = np.array([random_colour(rng, dark=0.33, vivid=0.22) for _ in range(10)])
    tone = rng.triangular(0.2, 0.75, 1.1)
    palette[SKIN] = tone * np.array([215, 160, 135]) * np.exp(rng.normal(0, 0.04, 3))
    if rng.random() < 0.92:
        fair = log_uniform(rng, 12, 65) if rng.random() < 0.75 else rng.uniform(70, 200)
        palette[DARK] = fair * (1 - rng.uniform(0, 0.45) * np.array([0, 0.55, 1]))
    legs = rng.random()
    if legs < 0.28:  # denim
        palette[TROUSERS] = log_uniform(rng, 40, 190) * (
            1 - rng.uniform(0.2, 0.5) * np.array([1, 0.6, 0])
        )
    elif legs < 0.5:
        palette[TROUSERS] = random_colour(rng, dark=1)
    elif legs < 0.68:  # khaki or grey
        palette[TROUSERS] = rng.uniform(90, 225) * (
            1 - rng.uniform(0, 0.35) * np.array([0, 0.35, 1])
        )
    elif legs < 0.74:
        palette[TROUSERS] = palette[SHIRT]
    if rng.random() < 0.88:
        palette[SLEEVES] = palette[SHIRT]
    palette[BROW] = palette[SKIN] * rng.uniform(0.3, 0.8)
    return palette
