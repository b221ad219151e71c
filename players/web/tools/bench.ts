// Prints what pages download, and races a frame against Spine's own runtime for JavaScript.
//
//   npm run bench -- [EXPORT.json ATLAS ANIMATION]

import { readFileSync } from 'node:fs';
import * as spine from '@esotericsoftware/spine-core';
import { OsseinDocument, Player } from '@ossein/web/headless';
import { PAGES, compressedSize } from './sizes.js';

const TURNS = 1000;
const FRAMES_PER_TURN = 40;
const STEP = 1 / 60;

console.table(
  Object.fromEntries(
    Object.entries(PAGES).map(([page, files]) => {
      const kilobytes = (method: 'gzip' | 'brotli') => Math.round(compressedSize(files, method) / 100) / 10;
      return [page, { 'gzip, KB': kilobytes('gzip'), 'brotli, KB': kilobytes('brotli') }];
    }),
  ),
);

const [
  skeletonPath = '../../examples/robot/robot.json',
  atlasPath = '../../examples/robot/robot.atlas',
  animation = 'walk',
] = process.argv.slice(2);

// Each runner plays a frame, and returns the count of its triangles. Ossein makes whole batches. Of spine-core, only
// positions are asked: that is the least a renderer needs of it, and far quicker than its `SkeletonRendererCore`.

async function osseinRunner() {
  const player = new Player(await OsseinDocument.open(skeletonPath, { atlas: atlasPath }), { animation });
  return () => {
    player.advance(STEP);
    return player.draw().indices.length / 3;
  };
}

function spineRunner() {
  const atlas = new spine.TextureAtlas(readFileSync(atlasPath, 'utf8'));
  const reader = new spine.SkeletonJson(new spine.AtlasAttachmentLoader(atlas));
  const data = reader.readSkeletonData(readFileSync(skeletonPath, 'utf8'));
  const [skeleton, state] = [new spine.Skeleton(data), new spine.AnimationState(new spine.AnimationStateData(data))];
  const positions = new Float32Array(1 << 16);
  state.setAnimation(0, animation, true);
  return () => {
    state.update(STEP);
    state.apply(skeleton);
    skeleton.update(STEP);
    skeleton.updateWorldTransform(spine.Physics.update);
    let [floats, triangles] = [0, 0];
    for (const slot of skeleton.drawOrder.appliedPose) {
      const { attachment, color } = slot.appliedPose;
      if (!slot.bone.active || color.a === 0) continue;
      if (attachment instanceof spine.RegionAttachment) {
        attachment.computeWorldVertices(slot, attachment.getOffsets(slot.appliedPose), positions, floats, 2);
        [floats, triangles] = [floats + 8, triangles + 2];
      } else if (attachment instanceof spine.MeshAttachment) {
        attachment.computeWorldVertices(skeleton, slot, 0, attachment.worldVerticesLength, positions, floats, 2);
        [floats, triangles] = [floats + attachment.worldVerticesLength, triangles + attachment.triangles.length / 3];
      }
    }
    return triangles;
  };
}

// They take short turns, and each one's best counts, so that a busy machine disturbs the ratio little.
const runners = Object.entries({ Ossein: await osseinRunner(), 'spine-core': spineRunner() });
const results = runners.map(() => ({ best: Infinity, triangles: 0 }));
for (let turn = 0; turn < TURNS; turn++) {
  runners.forEach(([, run], index) => {
    const [result, start] = [results[index]!, performance.now()];
    for (let frame = 0; frame < FRAMES_PER_TURN; frame++) result.triangles = run();
    result.best = Math.min(result.best, (1000 * (performance.now() - start)) / FRAMES_PER_TURN);
  });
}
runners.forEach(([name], index) => {
  console.log(`${name}: ${results[index]!.best.toFixed(1)} µs a frame, ${results[index]!.triangles} triangles`);
});
console.log(`Ossein is ${(results[1]!.best / results[0]!.best).toFixed(2)} times as fast.`);
