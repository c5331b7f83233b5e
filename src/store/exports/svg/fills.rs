//! Triangles, joined again into the polygons that they were cut from.

use glam::{DMat2, Vec2, Vec4};

use super::{Writer, number, polyline};
use crate::math::geometry::{Point, point};
use crate::strokes::list::Vertex;

/// Convex, and wound clockwise, so that neighbours in one path merge without a seam.
struct Polygon(Vec<Vertex>);

fn place(vertex: &Vertex) -> Point {
    Vec2::from(vertex.at).as_dvec2()
}

impl Polygon {
    fn from_fan(fan: &[[Vertex; 3]]) -> Self {
        let mut corners: Vec<Vertex> =
            fan[0][..2].iter().chain(fan.iter().map(|[.., last]| last)).copied().collect();
        let area = |[a, b, c]: &[Vertex; 3]| (place(b) - place(a)).perp_dot(place(c) - place(a));
        if fan.iter().map(area).sum::<f64>() < 0.0 {
            corners.reverse();
        }
        Self(corners)
    }

    fn flat_color(&self) -> Option<[f32; 4]> {
        Some(self.0[0].color).filter(|color| self.0.iter().all(|corner| corner.color == *color))
    }

    fn data(&self) -> String {
        polyline(self.0.iter().map(place)) + "z"
    }

    /// The two colours that differ most, each with a place where a linear gradient would have it.
    fn gradient(&self) -> [(Point, Vec4); 2] {
        let color = |corner: &Vertex| Vec4::from(corner.color);
        let most_unlike = |other: &Vertex| {
            let unlikeness = |corner: &Vertex| color(corner).distance(color(other));
            *self.0.iter().max_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b))).unwrap_or(other)
        };
        let first = most_unlike(&self.0[0]);
        let last = most_unlike(&first);
        let (along, change) = (place(&last) - place(&first), color(&last) - color(&first));
        // The corner that is furthest aside gives the slope across.
        let aside = |corner: &Vertex| along.perp_dot(place(corner) - place(&first)).abs();
        let third = self.0.iter().max_by(|a, b| aside(a).total_cmp(&aside(b))).unwrap_or(&last);
        let share = (color(third) - color(&first)).dot(change) / change.length_squared();
        let span = if aside(third) > 1e-6 {
            let steps = DMat2::from_cols(along, place(third) - place(&first)).transpose();
            let slope = steps.inverse() * point(1.0, share.into());
            slope / slope.length_squared()
        } else {
            along
        };
        [(place(&first), color(&first)), (place(&first) + span, color(&last))]
    }
}

impl Writer<'_> {
    /// Cover acts on light, and opacity on its square root, so the two agree over only one backdrop. For a fill
    /// that adds light, that is the page. One that only dims is right over anything.
    fn opacity(&self, [red, green, blue, cover]: [f32; 4]) -> String {
        let (page, own) = (self.list.background.into_iter().fold(0.0, f32::max), red.max(green).max(blue));
        let opacity = match own > 2.0 * page {
            true => ((page + (own - page) * cover).sqrt() - page.sqrt()) / (own.sqrt() - page.sqrt()),
            false => 1.0 - (1.0 - cover).max(0.0).sqrt(),
        };
        number(opacity.into())
    }

    pub(super) fn fills(&mut self, vertices: &[Vertex]) {
        let fans = vertices.as_chunks::<3>().0.chunk_by(|a, b| a[0] == b[0] && a[2] == b[1]);
        let polygons: Vec<Polygon> = fans.map(Polygon::from_fan).collect();
        for alike in polygons.chunk_by(|a, b| a.flat_color().is_some() && a.flat_color() == b.flat_color()) {
            let paint = match alike[0].flat_color() {
                Some(color @ [red, green, blue, _]) => {
                    format!(
                        "fill=\"{}\" fill-opacity=\"{}\"",
                        self.color([red, green, blue]),
                        self.opacity(color)
                    )
                }
                None => format!("fill=\"url(#{})\"", self.gradient(&alike[0])),
            };
            // Smoothed edges would let the background through between neighbours.
            let data: String = alike.iter().map(Polygon::data).collect();
            self.svg += &format!("<path {paint} shape-rendering=\"crispEdges\" d=\"{data}\"/>\n");
        }
    }

    /// Returns its name.
    fn gradient(&mut self, polygon: &Polygon) -> String {
        self.gradients += 1;
        let ([(from, first), (to, last)], name) =
            (polygon.gradient(), format!("g{}-{}", self.panel, self.gradients));
        let stops = [0.0, 0.5, 1.0].map(|offset| {
            let color = first.lerp(last, offset);
            let (shown, opacity) = (self.color(color.truncate().into()), self.opacity(color.into()));
            format!("<stop offset=\"{offset}\" stop-color=\"{shown}\" stop-opacity=\"{opacity}\"/>")
        });
        let [x1, y1, x2, y2] = [from.x, from.y, to.x, to.y].map(number);
        self.svg += &format!(
            "<linearGradient id=\"{name}\" gradientUnits=\"userSpaceOnUse\" x1=\"{x1}\" y1=\"{y1}\" x2=\"{x2}\" \
             y2=\"{y2}\">{}</linearGradient>\n",
            stops.concat()
        );
        name
    }
}
