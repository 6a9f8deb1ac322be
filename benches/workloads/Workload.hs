{-# LANGUAGE BangPatterns #-}

-- | The harness of `workload.h`, for Haskell. The same plans give the same digests.
module Workload
    ( scramble, roll, skewed, Pool, newPool, put, pick, draw, answer, member, weigh, race
    ) where

import Control.Monad (forM, when)
import Data.Array.Base (unsafeRead, unsafeWrite)
import Data.Array.IO (IOUArray, newArray)
import Data.Bits (shiftR, xor)
import Data.IORef (IORef, modifyIORef', newIORef, readIORef)
import Data.Int (Int32)
import qualified Data.Sequence as Seq
import Data.Word (Word64)
import Foreign.StablePtr (freeStablePtr, newStablePtr)
import GHC.Compact (compact, getCompact)
import GHC.Stats (GCDetails (..), RTSStats (..), getRTSStats)
import System.CPUTime (getCPUTime)
import System.Environment (getArgs)
import System.IO.Unsafe (unsafePerformIO)
import System.Mem (performGC)
import Text.Printf (printf)

data Counter = Thrown | Digest | Bytes
    deriving (Enum)

counters :: IOUArray Int Word64
counters = unsafePerformIO (newArray (0, 2) 0)
{-# NOINLINE counters #-}

current :: Counter -> IO Word64
current = unsafeRead counters . fromEnum

change :: Counter -> (Word64 -> Word64) -> IO ()
change counter by = unsafeWrite counters (fromEnum counter) . by =<< current counter

scramble :: Word64 -> Word64
scramble = stir 31 . (* 0x94d049bb133111eb) . stir 27 . (* 0xbf58476d1ce4e5b9) . stir 30
  where
    stir count x = x `xor` shiftR x count

roll, skewed :: Int32 -> IO Int32
roll sides = do
    change Thrown (+ 1)
    thrown <- current Thrown
    pure $! fromIntegral (scramble (thrown * 0x9e3779b97f4a7c15) `rem` fromIntegral sides)
skewed sides = roll . (+ 1) =<< roll sides

type Pool a = IORef (Seq.Seq a)

newPool :: IO (Pool a)
newPool = newIORef Seq.empty

put :: Pool a -> a -> IO ()
put pool item = modifyIORef' pool (Seq.|> item)

choose :: Pool a -> IO (Int, a)
choose pool = do
    items <- readIORef pool
    at <- fromIntegral <$> roll (fromIntegral (length items))
    let !item = Seq.index items at
    pure (at, item)

pick, draw :: Pool a -> IO a
pick pool = snd <$> choose pool
draw pool = do
    (at, item) <- choose pool
    modifyIORef' pool $ \items ->
        let !moved = Seq.index items (length items - 1) in Seq.take (length items - 1) (Seq.update at moved items)
    pure item

answer, member :: Int32 -> IO ()
answer value = change Digest (\digest -> digest * 5 + fromIntegral value)
member value = change Digest (+ fromIntegral value)

-- | To be called last, with the structure and the driver's handles. The plan is in a compact region.
weigh :: a -> IO ()
weigh alive = do
    known <- current Bytes
    when (known == 0) $ do
        kept <- newStablePtr alive
        performGC
        details <- gc <$> getRTSStats
        change Bytes (const (gcdetails_live_bytes details - gcdetails_compact_bytes details))
        freeStablePtr kept

-- | @workload ELEMENTS ROUNDS@. The first round warms the caches and measures memory.
race :: (Int32 -> IO [step]) -> (Int32 -> [step] -> IO ()) -> IO ()
race plan replay = do
    [elements, rounds] <- map read <$> getArgs
    _ : timed <- forM [0 .. rounds] $ \_ -> do
        -- The collector does not copy a compact region, so the plan costs neither side anything.
        steps <- getCompact <$> (compact =<< plan elements)
        let !calls = length steps
        performGC
        start <- getCPUTime
        replay elements steps
        end <- getCPUTime
        pure (fromIntegral (end - start) / 1000, fromIntegral calls)
    digest <- current Digest
    bytes <- current Bytes
    let ns = sum (map fst timed) / sum (map snd timed) :: Double
    printf "{\"digest\": %u, \"ns\": %f, \"bytes\": %u}\n" digest ns bytes
