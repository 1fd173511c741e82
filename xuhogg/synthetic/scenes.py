"""Random scenes for the detector to learn from: sprites pasted on a backdrop, and then filmed."""

import io
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from xuhogg.synthetic import backdrops
from xuhogg.synthetic.props import random_prop
from xuhogg.synthetic.textures import Size, log_uniform, noise, random_colour, to_image
from xuhogg.synthetic.wardrobe import random_person

SMOOTH = Image.Resampling.BILINEAR


@dataclass(frozen=True)
class Stock:
    """Drawing is slow and pasting is quick, so many scenes are made from one stock."""

    people: list[Image.Image]
    close_ups: list[Image.Image]  # people drawn twice as large
    props: list[Image.Image]
    backdrops: list[Image.Image]


@dataclass(frozen=True)
class Scene:
    """An RGB frame, uint8 (H, W, 3), and the truth about the n people in it."""

    frame: np.ndarray
    boxes: np.ndarray  # (n, 4): x, y, w, h of whole bodies, which may pass the image's edge
    silhouettes: list[Image.Image]  # n grey masks that fill those boxes, hidden parts included
    owner: np.ndarray  # (H, W): which person each pixel shows, or −1
    background: np.ndarray | None = None  # what a median would give, ghosts and all
    earlier: np.ndarray | None = None  # the frame a moment before


@dataclass(frozen=True)
class Actor:
    """A sprite at its size and place."""

    sprite: Image.Image
    x: int
    y: int
    is_person: bool


def random_stock(rng: Generator, people: int = 600) -> Stock:
    props = [random_prop(rng) for _ in range(people // 3 + 1)]
    textures = [backdrops.random_texture(rng) for _ in range(people // 10 + 1)]
    places = [backdrops.random_backdrop(rng, textures, props) for _ in range(people // 6 + 1)]
    close_ups = [random_person(rng, side=260) for _ in range(people // 12 + 1)]
    return Stock([random_person(rng) for _ in range(people)], close_ups, props, places)


def random_scene(
    rng: Generator, stock: Stock, size: Size = (128, 128), video: bool = True
) -> Scene:
    """A moment of a video, or else a single picture."""
    empty, actors = random_set(rng, stock, size), cast(rng, stock, size)
    sun = rng.normal(0, 1.2), rng.choice([-1, 1]) * rng.uniform(0.05, 0.6), rng.uniform(0.15, 0.8)
    floor, layered = rng.random(), []
    frame, owner, people = empty.copy(), Image.new("L", size), []
    for actor in actors:
        layers = [actor]
        if floor < 0.6 and rng.random() < 0.85:
            layers.insert(0, shadow(actor, *sun) if floor < 0.42 else reflection(actor, sun[2]))
        for layer in layers:
            paste(frame, layer)
        layered.append(layers)
        people += [actor] if actor.is_person else []
        solid = Image.fromarray(np.asarray(actor.sprite.getchannel("A")) > 127)
        owner.paste(len(people) if actor.is_person else 0, (actor.x, actor.y), solid)
    picture, *others = filmed(rng, [frame, *(history(rng, stock, empty, layered) if video else ())])
    boxes = np.array([(a.x, a.y, *a.sprite.size) for a in people], float).reshape(-1, 4)
    silhouettes = [actor.sprite.getchannel("A") for actor in people]
    return Scene(picture, boxes, silhouettes, np.asarray(owner).astype(np.int8) - 1, *others)


def history(
    rng: Generator, stock: Stock, empty: Image.Image, layered: list[list[Actor]]
) -> tuple[Image.Image, Image.Image]:
    """The background and the earlier frame. Each list holds a shadow, if any, and its actor."""
    background, earlier = empty.copy(), empty.copy()
    for layers in layered:
        actor = layers[-1]
        moves = rng.random() < (0.78 if actor.is_person else 0.3)
        stays = rng.random() < (0.12 if moves else 0.6 if actor.is_person else 0.92)
        pace = rng.choice([0.3, 1, 1, 2.5]) if moves else 0.05 * actor.is_person
        step = pace * rng.normal(0, (0.08, 0.012)) * actor.sprite.height
        for layer in layers:
            paste(earlier, stepped(rng, layer) if moves and layer.is_person else layer, step)
            if stays:  # for long enough to be in the median, or partly so
                paste(background, faded(rng, layer) if moves else layer, step)
    if rng.random() < 0.25:  # a ghost: somebody who stood here for long, and has gone
        ghost = placed(rng, stock.people, log_uniform(rng, 30, 120), empty.size, False)
        paste(background, faded(rng, ghost))
    if rng.random() < 0.35:  # a camera that is carried is never quite registered
        return shaken(rng, background, 0.5), shaken(rng, earlier, 1.5)
    return background, earlier


def random_set(rng: Generator, stock: Stock, size: Size) -> Image.Image:
    """Part of one backdrop, and often part of another, flattened and faded, for the ground."""

    def part(w: int, h: int, flatten: float) -> Image.Image:
        wanted = np.array([w, h * flatten]) * rng.uniform(0.9, 3)
        wanted = np.minimum(wanted, backdrops.SIDE)
        corner = rng.random(2) * (backdrops.SIDE - wanted)
        backdrop = stock.backdrops[rng.integers(len(stock.backdrops))]
        return mirrored(rng, backdrop.resize((w, h), SMOOTH, (*corner, *(corner + wanted))))

    image = part(*size, 1)
    if rng.random() < 0.6:
        ground = part(size[0], int(size[1] * rng.uniform(0.15, 0.9)), 4)
        plain = Image.new("RGB", ground.size, tuple(map(int, random_colour(rng, dark=0.08))))
        ground = Image.blend(ground, plain, rng.uniform(0.3, 0.95))
        image.paste(ground, (0, size[1] - ground.height))
    return image


def cast(rng: Generator, stock: Stock, size: Size) -> list[Actor]:
    """People alone and in groups, and props, from the furthest to the nearest."""
    usual = log_uniform(rng, 32, 105)
    actors: list[Actor] = []
    room = size[0] * size[1] / usual**2
    for _ in range(min(rng.poisson(1.5 + 0.2 * room), 12) if rng.random() < 0.88 else 0):
        actor = placed(rng, stock.people, usual * np.exp(rng.normal(0, 0.2)), size, True)
        if actors and rng.random() < 0.45:  # a companion, or somebody passing behind
            other, (w, h) = actors[rng.integers(len(actors))], actor.sprite.size
            aside = rng.choice([-1, 1]) * rng.uniform(0.08, 0.4) * h
            x = other.x + (other.sprite.width - w) / 2 + aside
            y = other.y + 0.2 * (other.sprite.height - h) + rng.normal(0, 0.08 * h)
            actor = Actor(actor.sprite, int(x), int(y), True)
        actors.append(actor)
    if rng.random() < 0.24:  # so near that a leg or a head might pass for a small person
        actors.append(placed(rng, stock.close_ups, log_uniform(rng, 130, 340), size, True))
    for _ in range(rng.poisson(1.6)):
        actors.append(placed(rng, stock.props, usual * log_uniform(rng, 0.35, 1.5), size, False))
    actors.sort(key=lambda actor: actor.y + actor.sprite.height)
    if actors and rng.random() < 0.28:
        actors.append(screen(rng, stock, actors[rng.integers(len(actors))]))
    return actors


def screen(rng: Generator, stock: Stock, behind: Actor) -> Actor:
    """A counter before somebody's legs, a pillar beside them, or a sign anywhere."""
    width, height = behind.sprite.size
    shapes = [(rng.uniform(0.5, 2.5), rng.uniform(0.2, 0.6)), (log_uniform(rng, 0.04, 0.5), 2)]
    shape = np.array([*shapes, np.exp(rng.normal(-1, 0.5, 2))])[kind := rng.integers(3)]
    w, h = (shape * height).clip(3, 200).astype(int).tolist()
    sprite = stock.backdrops[rng.integers(len(stock.backdrops))].crop((0, 0, w, h))
    plain = Image.new("RGB", (w, h), tuple(map(int, random_colour(rng))))
    sprite = Image.blend(sprite, plain, min(rng.uniform(0, 1.4), 1))
    sprite.putalpha(backdrops.leaf(rng, w, h) if kind == 2 else 255)
    x = behind.x + width / 2 - w / 2 + rng.normal(0, 0.25 * (w + width))
    bottom = behind.y + height * (rng.uniform(0.2, 1.2) if kind == 2 else 1.05)
    return Actor(sprite, int(x), int(bottom - h), False)


def placed(
    rng: Generator, sprites: list[Image.Image], height: float, size: Size, is_person: bool
) -> Actor:
    """One of the sprites, somewhere in the picture or across its edge."""
    sprite = sprites[rng.integers(len(sprites))]
    w = height * min(sprite.width / sprite.height, 3) * rng.uniform(0.9, 1.12)
    sprite = mirrored(rng, sprite.resize((int(w) + 1, int(height) + 1), SMOOTH))
    if rng.random() < 0.06:  # blurred by its own speed
        narrow = int(sprite.width / rng.uniform(1.5, 1.5 + height / 20)) + 1
        sprite = sprite.resize((narrow, sprite.height), SMOOTH).resize(sprite.size, SMOOTH)
    top = rng.uniform(-0.1 * height, max(size[1] - 0.8 * height, 0.1 * height))
    if rng.random() < 0.2:
        top = rng.uniform(-0.4 * height, size[1] - 0.2 * height)
    return Actor(sprite, int(rng.uniform(0, size[0]) - w / 2), int(top), is_person)


def mirrored(rng: Generator, image: Image.Image) -> Image.Image:
    return image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if rng.random() < 0.5 else image


def paste(image: Image.Image, actor: Actor, shift: np.ndarray | tuple[int, int] = (0, 0)) -> None:
    image.paste(actor.sprite, (actor.x + round(shift[0]), actor.y + round(shift[1])), actor.sprite)


def shadow(actor: Actor, slant: float, length: float, darkness: float) -> Actor:
    """The silhouette laid on the ground, `length` of its height toward the camera."""
    w, h = actor.sprite.size
    wide, high, left = w + int(abs(slant) * h), int(abs(length) * h) + 2, min(slant, 0) * h
    feet = 0 if length > 0 else high  # the row of the shadow where it meets them
    # From the shadow's pixels back to the sprite's, which is the way that Pillow wants it.
    back = 1, -slant / length, left + slant * feet / length, 0, -1 / length, h + feet / length
    shape = actor.sprite.getchannel("A").transform((wide, high), Image.Transform.AFFINE, back)
    sprite = Image.new("RGBA", shape.size)
    sprite.putalpha(dimmed(shape, darkness))
    return Actor(sprite, actor.x + int(left), actor.y + h - feet - 1, False)


def reflection(actor: Actor, gloss: float) -> Actor:
    sprite = actor.sprite.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    sprite.putalpha(dimmed(sprite.getchannel("A"), 0.6 * gloss))
    return Actor(sprite, actor.x, actor.y + sprite.height, False)


def dimmed(mask: Image.Image, share: float | np.ndarray) -> Image.Image:
    return to_image(np.asarray(mask) * np.float32(share))


def faded(rng: Generator, actor: Actor) -> Actor:
    """Patches of the actor, as a median keeps of somebody who did not stand quite still."""
    sprite = actor.sprite.copy()
    kept = rng.uniform(0.3, 1.3) + 0.4 * noise(rng, sprite.size, sprite.height / 5)
    sprite.putalpha(dimmed(sprite.getchannel("A"), kept.clip(0, 1)))
    return Actor(sprite, actor.x, actor.y, False)


def stepped(rng: Generator, actor: Actor) -> Actor:
    """The feet further apart or closer: enough like another pose to make a difference image."""
    w, h = actor.sprite.size
    a, b = rng.normal(0, 0.07 * h, 2).clip(-0.35 * w, 0.35 * w)
    corners = 0, 0, a, h, w + b, h, w, 0
    return Actor(
        actor.sprite.transform((w, h), Image.Transform.QUAD, corners), actor.x, actor.y, True
    )


def filmed(rng: Generator, images: list[Image.Image]) -> np.ndarray:
    """Through one camera, (n, H, W, 3): uneven light, haze, a tone curve, noise, lens and codec."""
    w, h = images[0].size
    light = np.exp(rng.normal(-0.07, 0.2) + rng.uniform(0, 0.22) * noise(rng, (w, h), 45))
    if rng.random() < 0.15:  # sun through leaves
        light *= 1 + rng.uniform(0.1, 0.45) * np.tanh(3 * noise(rng, (w, h), rng.uniform(6, 30)))
    warmth = rng.uniform(0, 0.35) * (rng.random() < 0.25) * np.array([0.5, -0.1, -1])  # lamps
    tints = np.exp(warmth + rng.normal(0, 0.04, 3)).tolist()
    gain = np.dstack([light.astype(np.float32) * tint for tint in tints])
    haze, gamma = rng.exponential(12) * (rng.random() < 0.6), log_uniform(rng, 0.7, 1.45)
    curve = (haze + (255 - haze) * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)

    strip = np.stack([np.asarray(image) for image in images]) * gain
    strip[0] *= 1 + rng.normal(0, 0.015)
    strip[0] += log_uniform(rng, 1, 14) * (rng.random((h, w, 1), np.float32) - 0.5).repeat(
        3, axis=2
    )
    image = Image.fromarray(curve.take(strip.clip(0, 255).astype(np.uint8)).reshape(-1, w, 3))
    lens = rng.random()
    if lens < 0.14:
        image = image.filter(ImageFilter.BoxBlur(tuple(rng.uniform(0.1, 0.7, 2))))
    elif lens < 0.4:
        image = image.filter(ImageFilter.SHARPEN)
    if rng.random() < 0.08:
        image = image.convert("L").convert("RGB")
    if rng.random() < 0.3:
        image.save(file := io.BytesIO(), "JPEG", quality=int(rng.uniform(40, 95)))
        image = Image.open(file)
    return np.asarray(image).reshape(-1, h, w, 3)


def shaken(rng: Generator, image: Image.Image, most: float) -> Image.Image:
    w, h = image.size
    inset = np.abs(rng.normal(0, most * rng.random(), 4))
    return image.resize((w, h), SMOOTH, tuple(np.array([0, 0, w, h]) + inset * (1, 1, -1, -1)))
