-- | @client ROWS WAY@ times one of the ways in @lazy.rs@.
module Main (main) where

import Control.Monad (forM_, join, replicateM)
import Data.Function (fix)
import Data.IORef (modifyIORef', newIORef, readIORef)
import Data.Int (Int32)
import System.CPUTime (getCPUTime)
import System.Environment (getArgs)
import Text.Printf (printf)
import Walks

walk :: Walks -> Int -> Int -> (Int32 -> IO ()) -> IO ()
walk walks way rows receive = case way of
    0 -> forM_ [0 .. fromIntegral rows - 1] $ \least -> join (ordered_stream walks least) >>= mapM_ receive
    1 -> ordered walks 0 receive
    2 -> ordered_stream walks 0 >>= drain
    3 -> grouped walks 0 receive
    _ -> grouped_stream walks 0 >>= drain
  where
    drain next = fix $ \loop -> next >>= maybe (pure ()) (\value -> receive value >> loop)
    {-# INLINE drain #-}

main :: IO ()
main = do
    [rows, way] <- map read <$> getArgs
    walks <- create
    forM_ [0 .. rows - 1] $ \row -> add walks 0 (fromIntegral (row * 7919 `mod` rows))
    total <- newIORef (0 :: Int)
    times <- replicateM 20 $ do
        start <- getCPUTime
        walk walks way rows (\value -> modifyIORef' total (+ fromIntegral value))
        subtract start <$> getCPUTime
    digest <- readIORef total
    printf "{\"digest\": %d, \"ns\": %f}\n" digest (fromIntegral (minimum times) / 1000 / fromIntegral rows :: Double)
